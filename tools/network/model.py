"""The network: the first stages of MobileNetV4-Conv-Small (Qin et al., 2024), and a top-down path to stride 8."""

from __future__ import annotations

import copy
import warnings
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from edge_tracker.tracking.detection.network import MID_GREY, SIDES

TRUNK = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
TRUNK_MEAN, TRUNK_SPREAD = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)
"""Of the RGB input that the trunk was trained on."""
RARE = -4.0
"""The logit at which each class starts."""

Weights = dict[str, Tensor]


class Unit(nn.Sequential):
    """A convolution, its batch norm and perhaps a ReLU."""

    def __init__(self, inputs: int, outputs: int, size: int = 1, stride: int = 1, *, relu: bool = True) -> None:
        groups = outputs if inputs == 1 else 1  # one input to each output is depthwise
        convolution = nn.Conv2d(inputs * groups, outputs, size, stride, size // 2, groups=groups, bias=False)
        super().__init__(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True) if relu else nn.Identity())

    def fold(self) -> None:
        if isinstance(self[1], nn.BatchNorm2d):
            self[0], self[1] = fuse_conv_bn_eval(self[0].eval(), self[1].eval()), nn.Identity()


class Bottleneck(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        result = super().forward(features)
        return result if any(unit[0].stride[0] > 1 for unit in self) else result + features


def _pretrained(weights: Weights, convolution: str, norm: str, stride: int = 1, *, relu: bool = True) -> Unit:
    outputs, inputs, size, _ = weights[f"{convolution}.weight"].shape
    unit = Unit(inputs, outputs, size, stride, relu=relu)
    for module, name in ((unit[0], convolution), (unit[1], norm)):
        module.load_state_dict({key: weights[f"{name}.{key}"] for key in module.state_dict()})
    return unit


def _bottleneck(weights: Weights, name: str, stride: int) -> Bottleneck:
    steps = {"dw_start": (1, False), "pw_exp": (1, True), "dw_mid": (stride, True), "pw_proj": (1, False)}
    return Bottleneck(
        *(
            _pretrained(weights, f"{name}.{step}.conv", f"{name}.{step}.bn", step_stride, relu=relu)
            for step, (step_stride, relu) in steps.items()
            if f"{name}.{step}.conv.weight" in weights
        )
    )


def _stem(weights: Weights) -> nn.Sequential:
    """Frozen, and changed to take BGR less a mid grey."""
    strides = {"blocks.0.0": 2, "blocks.0.1": 1, "blocks.1.0": 2, "blocks.1.1": 1}
    units = [_pretrained(weights, "conv_stem", "bn1", 2)]
    units += [_pretrained(weights, f"{name}.conv", f"{name}.bn1", stride) for name, stride in strides.items()]
    for unit in units:
        unit.fold()
    stem, first = nn.Sequential(*units).requires_grad_(False), units[0][0]
    mean, spread = (torch.tensor(values)[:, None, None] for values in (TRUNK_MEAN, TRUNK_SPREAD))
    first.bias += (first.weight * (MID_GREY - mean) / spread).sum((1, 2, 3))
    first.weight.copy_((first.weight / spread).flip(1))
    return stem


class PersonNetwork(nn.Module):
    """Only convolutions, sums and doublings, so that OpenCV 4.6 runs it at any size."""

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(TRUNK, "model.safetensors"))
        self.stem = _stem(weights)
        self.stages = nn.ModuleList(
            nn.Sequential(*(_bottleneck(weights, f"blocks.{stage}.{n}", 1 if n else 2) for n in range(blocks)))
            for stage, blocks in ((2, 6), (3, 3))
        )
        self.lateral = nn.ModuleList([Unit(64, 48), Unit(96, 96), Unit(128, 96)])
        self.middle = nn.Sequential(Unit(1, 96, 5), Unit(96, 96), Unit(1, 96, 3), Unit(96, 48))
        self.detail = Bottleneck(Unit(1, 48, 5, relu=False), Unit(48, 96), Unit(1, 96, 3), Unit(96, 48, relu=False))
        nn.init.zeros_(self.detail[-1][1].weight)
        self.head = nn.Sequential(Unit(1, 48, 3), Unit(48, 48), nn.Conv2d(48, SIDES.stop, 1))
        nn.init.normal_(self.head[-1].weight, std=0.01)
        self.head[-1].bias.data = torch.tensor([RARE, RARE, RARE, 0, 0.5, 1, 0.5, 1])

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.stem(pictures)
        middling = self.stages[0](fine)
        coarse = self.stages[1](middling)
        merged = self.middle(self.lateral[1](middling) + _doubled(self.lateral[2](coarse)))
        return self.head(self.detail(self.lateral[0](fine) + _doubled(merged)))


def _doubled(features: Tensor) -> Tensor:
    return nn.functional.interpolate(features, scale_factor=2.0)


def export(network: PersonNetwork, path: Path) -> None:
    folded = copy.deepcopy(network).eval().to(memory_format=torch.contiguous_format)
    for unit in [module for module in folded.modules() if isinstance(module, Unit)]:
        unit.fold()
    draft, sizes = path.with_suffix(".draft"), {"picture": {2: "rows", 3: "columns"}}
    with warnings.catch_warnings(action="ignore"):  # the newer exporter cannot write opset 11
        example = (torch.zeros(1, 3, 128, 128),)
        torch.onnx.export(
            folded, example, draft, input_names=["picture"], dynamic_axes=sizes, opset_version=11, dynamo=False
        )
    draft.replace(path)
