import subprocess

import cv2
import numpy as np

from edge_tracker.sources.writer import write_video

DOOR = "[lines.door]\npoints = [[0.5, 1.0], [0.5, 0.0]]\n"
MIDDLE = "[zones.middle]\npoints = [[0.3, 0.0], [0.7, 0.0], [0.7, 1.0], [0.3, 1.0]]\n"


def film(path, images, fps=10):
    with write_video(path, fps) as video:
        for image in images:
            video.write(image)
    return path


def grainy(image, seed):
    """With a sensor's faint noise."""
    return cv2.add(image, np.random.default_rng(seed).integers(0, 3, (*image.shape[:2], 1), np.uint8).repeat(3, 2))


def as_a_camera_sends_it(video, path, size):
    """With a key frame every second."""
    options = f"-vf scale={size} -c:v libx264 -g 10"
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, *options.split(), path], check=True)
    return path
