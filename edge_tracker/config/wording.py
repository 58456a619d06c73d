"""What is wrong with a value, in the words of someone who writes a config."""

from __future__ import annotations

from pydantic_core import ErrorDetails

CAUSES = {
    "missing": "it is missing",
    "too_long": "at most {max_length} are allowed",
    "too_short": "there must be at least {min_length}",
    "string_too_long": "it may have at most {max_length} characters",
    "string_too_short": "it is empty",
    "string_pattern_mismatch": "it must not hold control characters",
    "string_type": "put it in quotes",
    "int_type": "it must be a whole number, without quotes",
    "float_type": "it must be a number, without quotes",
    "bool_type": "it must be true or false, without quotes",
    "list_type": "it must be a list in square brackets",
    "dict_type": "it must be a [section]",
    "model_type": "it must be a [section]",
    "literal_error": "it must be {expected}",
    "greater_than_equal": "it must be at least {ge:g}",
    "less_than_equal": "it must be at most {le:g}",
    "value_error": "{error}",
}


def plain_cause(error: ErrorDetails) -> str:
    words = CAUSES.get(error["type"])
    return words.format(**error.get("ctx", {})) if words else error["msg"]
