"""The Lab: a component that holds its own controls, and the stateless routes that feed it."""
