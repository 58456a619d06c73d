"""What runs on a workstation, or once. Run each from the checkout: python -m tools.NAME"""
