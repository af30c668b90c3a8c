"""The published study's networks, and its protocol for training and comparing them."""
