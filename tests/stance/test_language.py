from concurrent.futures import ThreadPoolExecutor

from opinionkit.stance.reader import language


def test_threads_share_one_copy_of_the_identifier():
    language._identifier.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(language.is_foreign, ["Je préfère nettement la seconde voiture à la première."] * 4))
    assert answers == [True] * 4
    assert language._identifier.cache_info().misses == 1
