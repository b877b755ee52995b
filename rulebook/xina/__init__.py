"""The Lands of Xina: 3d6, roll under."""
