"""The parts of `tools/train_network.py`. They need PyTorch, which the product does not."""
