from edge_tracker.sources.writer import write_video

DOOR = "[lines.door]\npoints = [[0.5, 1.0], [0.5, 0.0]]\n"
MIDDLE = "[zones.middle]\npoints = [[0.3, 0.0], [0.7, 0.0], [0.7, 1.0], [0.3, 1.0]]\n"


def film(path, images, fps=10):
    with write_video(path, fps) as video:
        for image in images:
            video.write(image)
    return path
