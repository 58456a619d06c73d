"""Video and silhouette images in, a shape model out. The only user of scikit-learn."""
