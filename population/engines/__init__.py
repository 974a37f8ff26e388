"""The engines that run a learner's rule: on Mesa, compiled, or exactly."""
