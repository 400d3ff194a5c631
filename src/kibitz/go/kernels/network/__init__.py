"""The residual network that guides the search, and its inputs."""
