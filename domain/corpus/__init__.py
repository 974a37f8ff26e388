"""Corpora, and Kapur & Clark's (1994) tests on them."""

from domain.corpus.clitics import CliticAnalysis
from domain.corpus.core import Corpus
from domain.corpus.generated import generate_speech
from domain.corpus.reading import read_corpus
from domain.corpus.v2 import V2Analysis

__all__ = ["CliticAnalysis", "Corpus", "V2Analysis", "generate_speech", "read_corpus"]
