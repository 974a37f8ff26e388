import pickle

import pytest
from scipy import stats

from domain import InputError
from domain.corpus import Corpus, V2Analysis
from population.corpus import CorpusModel


@pytest.fixture(scope="module")
def analysis():
    """One utterance in twenty shows that the verb is final."""
    return V2Analysis(Corpus.of(["oh dear"] * 95 + ["well well now go"] * 5), "go", "I")


def finished(analysis, *target, **options):
    model = CorpusModel(analysis, *target, **{"size": 20, "rng": 1} | options)
    model.run_model()
    return model.result()


def test_the_curve_is_the_chance_of_having_heard_ten_cases():
    corpus = Corpus.of(["oh dear"] * 190 + ["well well now go"] * 10)
    result = finished(V2Analysis(corpus, "go", "I"), size=400)
    counts = result.counts
    assert counts.fraction == pytest.approx(stats.binom.sf(9, counts.inputs, 0.05), abs=0.06)
    assert result.score().value in (400, 500)
    assert result.inputs == result.learners["inputs"].sum()


def test_wrong_learners_stay_in_the_denominator(analysis):
    result = finished(analysis, "v2")
    assert result.shares == (0, 1, 0)
    assert result.counts.counted == 20
    assert result.score().text == "never"


def test_the_cap_leaves_learners_unfinished(analysis):
    result = finished(analysis, "not-v2", max_inputs=150)
    assert 0 < result.shares.unfinished < 1
    assert (result.score().text, result.score().cap) == ("not reached", 150)


def test_a_learner_depends_on_the_seed_and_its_number_alone(analysis):
    def inputs(**options):
        return finished(analysis, "not-v2", **options).learners["inputs"].tolist()

    assert inputs()[:8] == inputs(size=8)
    assert inputs() != inputs(rng=2)


def test_bad_settings(analysis):
    with pytest.raises(InputError, match="--target v2"):
        CorpusModel(analysis)
    with pytest.raises(InputError, match="Did you mean 'not-v2'"):
        CorpusModel(analysis, "notv2")
    with pytest.raises(InputError, match="at most 2,000"):
        CorpusModel(analysis, "v2", size=100_000)


def test_a_pickled_model_goes_on_as_the_original_does(analysis):
    model = CorpusModel(analysis, "not-v2", size=20, rng=1)
    model.step()
    restored = pickle.loads(pickle.dumps(model))
    restored.run_model()
    assert restored.result().learners.equals(finished(analysis, "not-v2").learners)
