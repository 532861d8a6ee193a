"""The model store: which pretrained models exist, and finding, fetching, converting and checking them."""
