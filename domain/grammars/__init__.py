"""The built-in domains, generated from their grammars."""
