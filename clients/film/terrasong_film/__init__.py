"""terrasong-film: a music video from a song."""
