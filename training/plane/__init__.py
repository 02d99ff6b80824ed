"""Trains the network of lineless Go by self-play. docs/bots/training.md describes the method."""
