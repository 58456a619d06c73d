"""Light, weather and camera trouble. Each function gives an effect for a Scene."""

import math

import cv2
import numpy as np


def during(start, end, effect):
    return lambda image, seconds: effect(image, seconds) if start <= seconds < end else image


def _lit(image, light):
    return cv2.convertScaleAbs(image * np.asarray(light, np.float32))


def _shares(image):
    height, width = image.shape[:2]
    return np.linspace(0, 1, width)[None, :, None], np.linspace(0, 1, height)[:, None, None]


def _chance(seconds):
    return np.random.default_rng(round(seconds * 1000))


def _veiled(image, veil, colour, blur=0.0):
    cover = (cv2.GaussianBlur(veil, (0, 0), blur) if blur else veil).astype(np.float32) / 255
    return cv2.blendLinear(np.full_like(image, colour), image, cover, 1 - cover)


def gain(before, after, at, *, over=0.0, part=1.0):
    """Brightness, or a (blue, green, red) gain, changes at once or `over` some seconds, in the left `part`."""

    def effect(image, seconds):
        done = np.clip((seconds - at) / over, 0, 1) if over else float(seconds >= at)
        across, _ = _shares(image)
        reach = np.clip((part - across) * 30 + 1, 0, 1)
        return _lit(image, before + np.subtract(after, before) * done * reach)

    return effect


def lit_area(image, corners, inside, outside):
    area = cv2.fillConvexPoly(
        np.zeros(image.shape[:2], np.float32), np.int32(np.multiply(corners, image.shape[1::-1])), 1
    )
    return _lit(image, outside + (inside - outside) * cv2.blur(area, (5, 5))[..., None])


def infrared(image, seconds):
    """Grey with other tones than by day, lit from the camera, noisy and flickering."""
    across, down = _shares(image)
    chance = _chance(seconds)
    lamp = (1 - 1.2 * (across - 0.5) ** 2 - 0.7 * (down - 0.7) ** 2) * chance.normal(0.8, 0.02)
    grey = cv2.transform(image, np.array([[0.1, 0.25, 0.65]])) * lamp[..., 0] + chance.normal(0, 6, image.shape[:2])
    return cv2.cvtColor(np.clip(grey, 0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)


def sweeping_light(*, wide, tall, strength, period=6.0):
    """A patch of sun, cloud or headlight that passes from left to right again and again, from the third second."""

    def effect(image, seconds):
        across, down = _shares(image)
        centre = 2 * (max(0, seconds - 2) / period % 1) - 0.5
        distance = ((across - centre) / wide) ** 2 + ((down - 0.5) / tall) ** 2
        return _lit(image, 1 + strength * np.clip(2 - 2 * distance, 0, 1))

    return effect


def rain(image, seconds):
    veil = np.zeros(image.shape[:2], np.uint8)
    for x, y, length, light in (
        _chance(seconds).integers((0, -20, 8, 40), (*veil.shape[::-1], 45, 150), (70, 4)).tolist()
    ):
        cv2.line(veil, (x, y), (x - length // 6, y + length), light, 1, cv2.LINE_AA)
    return _veiled(image, veil, 235)


def snow(image, seconds):
    veil = np.zeros(image.shape[:2], np.uint8)
    for x, y, nearness in np.random.default_rng(0).random((120, 3)).tolist():
        radius = 1 + 4 * nearness**6
        x += 0.02 * math.sin(seconds + 40 * y) + 0.03 * radius * seconds
        y += 0.12 * radius * seconds
        cv2.circle(veil, (int(x % 1 * veil.shape[1]), int(y % 1 * veil.shape[0])), round(radius), 220, cv2.FILLED)
    return _veiled(image, veil, 250, blur=0.8)


def insects(image, seconds):
    """A blurred one crawls over the lens while others dart about in front of it."""
    veil = np.zeros(image.shape[:2], np.uint8)
    for speed, size in ((0.35, 0.07), (2.3, 0.025), (3.7, 0.015)):
        x = 0.5 + 0.6 * math.sin(speed * seconds + 4) + 0.03 * math.sin(9 * speed * seconds)
        y = 0.5 + 0.4 * math.sin(0.63 * speed * seconds)
        axes = size * veil.shape[0] * np.array((1.2, 2.2))
        cv2.ellipse(veil, ((x * veil.shape[1], y * veil.shape[0]), tuple(axes), 70 * speed * seconds), 210, cv2.FILLED)
    return _veiled(image, veil, 240, blur=2)


def web(image, seconds):
    veil = np.zeros(image.shape[:2], np.uint8)
    gust = math.sin(1.9 * seconds) * math.sin(0.31 * seconds)
    hub = np.array((0.48 + 0.07 * gust, 0.4 + 0.03 * math.sin(2.7 * seconds)))
    ends = np.array([(0.42, 0), (0.8, 0), (1, 0.5), (0.55, 1), (0, 0.7), (0, 0.1)])
    threads = [np.array([hub, end]) for end in ends] + [hub + (ends - hub) * ring for ring in (0.15, 0.3)]
    cv2.polylines(veil, [np.int32(thread * veil.shape[::-1]) for thread in threads], True, 170, 2)
    return _veiled(image, veil, 245, blur=1.5)


def leaves(image, seconds):
    """A bush as tall as a person, and a branch near the lens, in gusts."""
    height, width = image.shape[:2]
    gust = 0.6 + 0.4 * math.sin(0.4 * seconds)
    chance = np.random.default_rng(0)
    for centre, spread, size, count in (((0.5, 0.42), (0.03, 0.07), 0.03, 60), ((0.85, 0.15), (0.1, 0.1), 0.1, 30)):
        for x, y, phase, light in chance.normal((*centre, 0, 1), (*spread, 1, 0.25), (count, 4)).tolist():
            sway = gust * (math.sin(2.1 * seconds + 0.4 * phase) + 0.4 * math.sin(6.3 * seconds + 5 * phase))
            leaf = (
                ((x + 0.6 * size * sway) * width, y * height),
                (size * height, size * height / 2),
                60 * phase + 25 * sway,
            )
            cv2.ellipse(image, leaf, (46 * light, 112 * light, 62 * light), cv2.FILLED, cv2.LINE_AA)
    return image


def screen(image, seconds):
    """A television: drifting colours, and a cut every two seconds."""
    height, width = image.shape[:2]
    panel = image[height // 5 : 2 * height // 5, 2 * width // 5 : 3 * width // 5]
    programme = cv2.resize(_chance(seconds // 2).integers(0, 256, (3, 5, 3), np.uint8), panel.shape[1::-1])
    panel[:] = np.roll(programme, int(seconds * width / 20), axis=1)
    return image


def clock(image, seconds):
    text, scale = f"12:{int(seconds // 60) % 60:02}:{seconds % 60:04.1f}", image.shape[0] / 400
    for colour, thickness in ((0, 3), (255, 1)):
        cv2.putText(image, text, (image.shape[1] // 3, image.shape[0] // 10), 0, scale, (colour,) * 3, thickness)
    return image


def _moved(image, right, down):
    shift = np.array([[1, 0, right * image.shape[1]], [0, 1, down * image.shape[1]]], float)
    return cv2.warpAffine(image, shift, image.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def shake(image, seconds):
    """Up to 1 % of the width each way."""
    return _moved(image, *_chance(seconds).uniform(-0.01, 0.01, 2))


def covered(image, seconds):
    """A cloth over the lens, with a little light coming through."""
    across, down = _shares(image)
    return _lit(np.full_like(image, (60, 70, 96)), 0.8 + 0.2 * across + 0.1 * down)


def black(image, seconds):
    return _lit(image, 0.02)


def mirrored(image, seconds):
    return cv2.flip(image, 1)


def pumping(image, seconds):
    """Contrast and brightness that swing once a second."""
    swing = math.sin(math.tau * seconds)
    return cv2.addWeighted(image, 1 + 0.35 * swing, image, 0, 25 * swing)


def bands(image, seconds):
    """Mains flicker under a rolling shutter."""
    rows = np.arange(len(image))[:, None, None] / len(image)
    return (image * (0.88 - 0.12 * np.sin(math.tau * (3 * rows + 0.5 * seconds)))).astype(np.uint8)


def high_gain_night(image, seconds):
    grain = np.random.default_rng(round(100 * seconds)).normal(12, 4, (*image.shape[:2], 1))
    return (0.02 * image + grain).clip(0, 255).astype(np.uint8)
