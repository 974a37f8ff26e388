"""The classroom app. Only `page` and `controls` need Solara."""
