"""What is shared between texts and between threads."""

import pickle
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import ThreadpoolController

from gistmill.record import Record
from gistmill.runtime.threads import one_thread
from gistmill.source import Source


def test_threads_that_overlap_keep_the_limit_until_the_last_one_leaves():
    blas = ThreadpoolController().select(user_api="blas")

    def threads():
        return {library["num_threads"] for library in blas.info()}

    with ThreadPoolExecutor(1) as setter:  # a thread that has ended has no hold on the limit
        limit = setter.submit(blas.limit, limits=2).result()
    with ThreadPoolExecutor(1) as a, ThreadPoolExecutor(1) as b:
        for early, late in ((a, b), (b, a)):
            first, second = one_thread(), one_thread()
            early.submit(first.__enter__).result()
            late.submit(second.__enter__).result()
            assert threads() == {1}
            early.submit(first.__exit__, None, None, None).result()
            assert late.submit(threads).result() == {1}
            late.submit(second.__exit__, None, None, None).result()
            assert threads() == {2}
    with limit:
        pass


def test_a_pickled_source_holds_nothing_of_other_texts():
    assert Source(Record(("Walruses dived.",), language="en")).terms == [["walrus", "dive"]]
    pickled = pickle.dumps(Source(Record(("Ferries waited.",), language="en")))
    assert b"walrus" not in pickled
    assert pickle.loads(pickled).terms == [["ferri", "wait"]]


def test_a_long_record_keeps_one_copy_of_each_token():
    source = Source(Record(("Ferries waited outside. " * 100,) * 100, language="en"))
    assert len({id(token) for sentence in source.sentences for token in sentence.tokens}) == 3
