"""Threads, Ctrl-C, forks and the interpreter's exit."""

import itertools
import os
import pickle
import signal
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import strandline
from example_case import PROTEINS, QUERIES
from package_case import KINASE, RECORDS, PackageCase
from strandline import _database


def endless():
    return ((number, KINASE) for number in itertools.count())


class Threads(PackageCase):
    def test_threads_share_a_database_and_its_results(self):
        shared = self.db.search(QUERIES)
        with ThreadPoolExecutor(5) as pool:
            own = pool.map(lambda record: self.db.search([record]).to_string(), RECORDS)
            texts = {"".join(own), *pool.map(lambda _: shared.to_string(), range(5))}
        self.assertEqual(texts, {self.program_search()})

    def test_another_thread_runs_meanwhile_and_can_cancel(self):
        results = self.small_database().search(endless())
        threading.Timer(0.2, results.close).start()
        with self.assertRaisesRegex(strandline.Error, "cancelled|closed"):
            list(results)


class CtrlC(PackageCase):
    def assert_interrupted(self, work):
        def interrupt(*_):
            raise KeyboardInterrupt

        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, interrupt))
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        started = time.monotonic()
        with self.assertRaises(KeyboardInterrupt):
            work()
        self.assertLess(time.monotonic() - started, 3)
        spent = time.process_time()
        time.sleep(0.2)
        self.assertLess(time.process_time() - spent, 0.1, "the work goes on")

    def test_taking_results(self):
        self.db.search(KINASE).to_pandas()  # The import of pandas can swallow an interruption.
        for use in (list, strandline.Results.to_pandas, lambda results: results.write("hits.tsv")):
            results = self.small_database().search(endless())
            self.assert_interrupted(lambda use=use, results=results: use(results))
            with self.assertRaisesRegex(strandline.Error, "cancelled"):
                list(itertools.islice(results, 200_000))
        self.assertEqual(os.listdir(), ["small.fa"])

    def test_a_scan_and_the_search_after_it(self):
        self.assert_interrupted(lambda: self.db.search(endless()))
        self.assertEqual(self.db.search(QUERIES).to_string(), self.program_search())

    def test_building(self):
        self.assert_interrupted(lambda: strandline.Database.build(endless(), "endless.sdb"))
        self.assertEqual(os.listdir(), [])

    def test_opening_a_pipe_that_stays_silent(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        self.assert_interrupted(lambda: strandline.Database(f"/dev/fd/{reader}"))


class Processes(PackageCase):
    def run_script(self, script, device="cpu"):
        """It must end well, and without a word on stderr."""
        Path("script.py").write_text(
            textwrap.dedent(f"""
                import itertools, multiprocessing, os, sys, threading, time, strandline
                PROTEINS, QUERIES = {str(PROTEINS)!r}, {str(QUERIES)!r}
                db = strandline.Database(PROTEINS, device={device!r}, threads=3)
                def endless_search():
                    queries = ((number, {KINASE!r}) for number in itertools.count())
                    return strandline.Database(QUERIES, device="cpu", memory="64M").search(queries, top=1)
                def threads():
                    return len(os.listdir("/proc/self/task"))
                def threads_fall_to(count):
                    deadline = time.monotonic() + 20
                    while threads() > count and time.monotonic() < deadline:
                        time.sleep(0.01)
                    return threads() <= count
            """)
            + textwrap.dedent(script)
        )
        done = self.run_command(sys.executable, "-W", "ignore:This process:DeprecationWarning", "script.py")
        self.assertEqual(done.stderr, "")
        return done.stdout

    def test_exit_with_searches_under_way(self):
        printed = self.run_script("""
            endless_search()
            waiting = endless_search()
            threading.Thread(target=endless_search().write, args=["hits.tsv"], daemon=True).start()
            threading.Thread(target=db.search, args=[enumerate(["MKW" * 100] * 100_000)], daemon=True).start()
            time.sleep(0.3)
            print("the end")
        """)
        self.assertEqual((printed, os.listdir()), ("the end\n", ["script.py"]))

    def test_an_abandoned_search_leaves_no_thread(self):
        printed = self.run_script("""
            before, results = threads(), endless_search()
            del results
            print(threads_fall_to(before))
        """)
        self.assertEqual(printed, "True\n")

    def test_finished_alignments_hold_no_thread(self):
        printed = self.run_script("""
            before = threads()
            kept = [strandline.align(QUERIES, QUERIES, threads=3) for _ in range(10)]
            print(threads_fall_to(before), len({results.to_string() for results in kept}))
        """)
        self.assertEqual(printed, "True 1\n")

    def test_pools_of_processes(self):
        printed = self.run_script("""
            def inherited(top):
                return list(db.search(QUERIES, top=top))
            def given(database, top):
                return list(database.search(QUERIES, top=top))
            if __name__ == "__main__":
                expected = [inherited(1), inherited(2)]
                with multiprocessing.get_context("fork").Pool(2) as pool:
                    print(pool.map(inherited, [1, 2]) == expected)
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    print(pool.starmap(given, [(db, 1), (db, 2)]) == expected)
        """)
        self.assertEqual(printed.split(), ["True", "True"])

    def test_a_child_is_refused_a_running_search_and_exits_cleanly(self):
        printed = self.run_script("""
            finished, running = db.search(QUERIES), endless_search()
            expected = list(finished)
            if os.fork() == 0:
                os.chdir("/")
                print(list(finished) == expected == list(db.search(QUERIES)))
                for use in (lambda: list(running), finished.to_string):
                    try:
                        use()
                    except strandline.UsageError as error:
                        print("forked" in str(error))
                running.close()
                sys.exit(7)
            print(os.waitstatus_to_exitcode(os.wait()[1]))
        """)
        self.assertEqual(printed.split(), ["True", "True", "True", "7"])

    def test_a_copy_asks_for_a_gpu_only_to_search_as_the_original_did(self):
        def devices_asked(was_on_gpu):
            copy = pickle.loads(pickle.dumps(strandline.Database(QUERIES)))
            copy._is_on_gpu = was_on_gpu
            with mock.patch.object(_database, "open_database", wraps=_database.open_database) as opening:
                copy.search(copy.get(list(copy)))
                copy.search(KINASE)
            return [call.args[0].options.get("device") for call in opening.call_args_list]

        self.assertEqual((devices_asked(False), devices_asked(True)), (["cpu"], ["cpu", None]))

    def test_a_fork_after_cuda_has_started(self):
        try:
            strandline.Database(QUERIES, device="gpu")
        except strandline.GpuError as error:
            self.skipTest(str(error))
        script = """
            if os.fork() == 0:
                assert "A6L8C6" in db and db.get("A6L8C6") and list(db)
                try:
                    db.search(QUERIES)
                except strandline.GpuError as error:
                    print("forked after CUDA" in str(error))
                print(len(list(strandline.Database(PROTEINS, device="cpu").search(QUERIES))))
                sys.exit(7)
            print(os.waitstatus_to_exitcode(os.wait()[1]), db.search(QUERIES).stats["gpu"])
        """
        self.assertEqual(self.run_script(script, "gpu").split(), ["True", "5", "7", "True"])
