"""NCBI's databases, read in place: aliases, lists and titles, each beside NCBI's own programs."""

import os
import re
import unittest
from unittest import mock

from cli_case import BASES, RESIDUES, gene_of
from example_case import STRANDLINE
from test_blast import HAS_NCBI, LINKS, NCBI, BlastCase

SEARCH = "blastp -query q.faa -comp_based_stats 0 -evalue 1e-6 -db"
COLUMNS = "6 sallseqid salltitles slen evalue"


@unittest.skipUnless(HAS_NCBI, "BLAST+ is not installed")
class NcbiCase(BlastCase):
    def ncbi(self, line, *more):
        program, *words = line.split()
        return self.run_command(os.path.dirname(NCBI["blastp"]) + "/" + program, *words, *more).stdout

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def assert_like_ncbi(self, line, *more, keep=lambda text: text):
        theirs = keep(self.ncbi(line, *more))
        self.assertTrue(theirs)
        self.assertEqual(keep(self.blast(line, *more)), theirs, line)
        return theirs


class AliasTest(NcbiCase):
    def make(self, name, first, *flags):
        """Eight relatives of the query, of which every other has a second header."""
        records = []
        for n in range(first, first + 8):
            title = f"gi|{n}|ref|XP_{n:06}.1| one {n}"
            title += f"\x01gi|{n + 500}|ref|XP_{n + 500:06}.1| two {n}" * (n % 2)
            records.append((title, self.protein[: 40 + 2 * n]))
        self.write_fasta("in.faa", records)
        self.ncbi(f"makeblastdb -in in.faa -dbtype prot -parse_seqids -title T{first} -out {name}", *flags)

    def assert_alias_like_ncbi(self, name):
        self.assert_like_ncbi(f"blastdbcmd -info -db {name}")
        self.assert_like_ncbi(f"blastdbcmd -entry all -outfmt %o/%a -db {name}")
        return self.assert_like_ncbi(f"{SEARCH} {name} -outfmt", COLUMNS)

    def test_lists_choose_sequences_and_their_headers(self):
        self.write("gis", "2\n503\n5\n505\n")
        self.write("ids", "XP_000002.1\nXP_000503.1\nXP_000005.1\nXP_000505.1\n")
        self.ncbi("blastdb_aliastool -seqid_file_in ids -seqid_file_out ids.bsl")
        for version, ids in [("4", "ids"), ("5", "ids.bsl")]:
            self.make(f"d{version}", 1, "-blastdb_version", version)
            for flag, name in [("-gilist", "gis"), ("-seqidlist", ids)]:
                self.ncbi(f"blastdb_aliastool -db d{version} -dbtype prot -out some -title S {flag} {name}")
                self.assertEqual(len(self.assert_alias_like_ncbi("some").splitlines()), 3)
                for given in (flag, flag.replace("-", "-negative_")):
                    self.assert_like_ncbi(f"{SEARCH} d{version} {given} {name} -outfmt", COLUMNS)

    def test_a_header_that_an_alias_hides_is_not_found(self):
        self.make("d", 1)
        self.write("gis", "2\n503\n")
        self.write("hidden", "XP_000003.1\nXP_000002.1\n")
        self.ncbi("blastdb_aliastool -db d -dbtype prot -out some -title S -gilist gis")
        for flag, left in [("-seqidlist", "XP_000002"), ("-negative_seqidlist", "XP_000503")]:
            self.assertEqual(self.rows(f"{SEARCH} some {flag} hidden", "sallacc"), [left])

    def test_a_list_does_not_change_the_reported_size(self):
        self.make("d", 1)
        self.write("gis", "2\n")
        self.assert_like_ncbi(
            f"{SEARCH} d -gilist gis -outfmt 5", keep=re.compile(r"<Statistics_db.*").findall
        )

    def test_a_missing_index_of_ids_loses_nothing(self):
        self.write("ids", "XP_000002.1\n")
        self.write("gis", "2\n")
        for version, ending in [("4", "psi"), ("4", "pni"), ("5", "pdb"), ("5", "pni")]:
            self.make("d", 1, "-blastdb_version", version)
            (self.folder / f"d.{ending}").unlink()
            for words in ("-seqidlist ids", "-gilist gis"):
                self.assertEqual(self.rows(f"{SEARCH} d.psq {words}", "sacc"), ["XP_000002"], ending)

    def test_a_list_of_taxa(self):
        self.make("a", 1, "-taxid", "562")
        self.make("b", 11, "-taxid", "1280")
        self.write("taxa", "1280\n")
        self.write("some.pal", "TITLE Some\nDBLIST a b\nTAXIDLIST taxa\n")
        self.assertEqual(len(self.assert_like_ncbi(f"{SEARCH} some -outfmt", COLUMNS).splitlines()), 8)

    def test_stated_sizes_masks_and_unknown_keys(self):
        self.make("b", 1)
        self.make("a", 11)
        (self.folder / "mask").write_bytes(b"\0\0\0\x07\x52\0\0\0")
        self.write("inner.pal", "DBLIST b\nNSEQ 90\nLENGTH 123456\n")
        for text in [
            "DBLIST b a\nCOLOUR blue\n",
            "DBLIST inner a\n",
            "DBLIST a b\nSTATS_NSEQ 1000\nSTATS_TOTLEN 98765432\n",
            "DBLIST a\nOIDLIST mask\n",
            "DBLIST a\nOIDLIST mask\nNSEQ 3\nLENGTH 5000\n",
            "DBLIST a b\nFIRST_OID 7\nLAST_OID 11\n",
        ]:
            with self.subTest(text):
                self.write("some.pal", text)
                self.assert_alias_like_ncbi("some")
        self.assert_like_ncbi(f"{SEARCH}", "b inner a", "-outfmt", COLUMNS)
        self.assert_like_ncbi("blastdbcmd -info -db", "b inner a")

    def test_where_members_are_sought(self):
        self.make("library/far", 1)
        self.make("mine/twin", 11)
        self.make("here", 21)
        self.write("mine/all.pal", "DBLIST far twin here\n")
        with mock.patch.dict(os.environ, BLASTDB=str(self.folder / "library")):
            self.assert_alias_like_ncbi("mine/all")
            self.make("twin", 31)
            self.assert_alias_like_ncbi("mine/all")

    def test_each_database_has_parsed_ids_or_not(self):
        self.make("parsed", 1, "-blastdb_version", "4")
        self.ncbi("makeblastdb -in d.faa -dbtype prot -out plain -blastdb_version 4")
        line = "blastp -query q.faa -evalue 1e-20 -db"
        for names in ("parsed plain", "plain parsed"):
            self.assert_like_ncbi(
                line, names, "-outfmt", "6 sacc stitle", keep=lambda t: sorted(t.split("\n"))
            )
            self.assert_like_ncbi(
                line, names, "-outfmt", "5", keep=lambda t: sorted(re.findall("<Hit_id>.*", t))
            )


class MessageTest(NcbiCase):
    def test_final_punctuation(self):
        titles = ["otu1;size=3;", "b some title.", "d. two words...", "e~", "f; ;", "g:", "..."]
        self.write_fasta("p.fna", [(title, self.letters(BASES, 80)) for title in titles])
        self.ncbi("makeblastdb -in p.fna -dbtype nucl -out plain")
        self.ncbi("makeblastdb -in p.fna -dbtype nucl -out parsed -parse_seqids")
        for subjects in ("-db plain", "-db parsed", "-subject p.fna"):
            for outfmt, pattern in [
                ("6 qseqid sseqid sacc stitle", r".+"),
                ("5", r"<(?:Iteration_query-def|Hit_id|Hit_def)>.*"),
                ("0", r"(?m)^(?:Query=|>).*\S|^\S.*?(?= +1\d\d +\de-\d+)"),
            ]:
                self.assert_like_ncbi(
                    f"blastn -query p.fna {subjects} -outfmt", outfmt, keep=re.compile(pattern).findall
                )
        self.assertEqual(self.find("sseqid", query="p.fna", db="plain")[0], "otu1;size=3;")

    def test_ids_that_keep_their_tags(self):
        ids = ["gi|5", "pir||S1234", "prf||1234A", "gnl|db|x", "gi|7|gnl|db|y"]
        self.write_fasta("p.faa", [(f"{word} title", self.protein) for word in ids])
        for version in "45":
            self.ncbi(f"makeblastdb -in p.faa -dbtype prot -out p -parse_seqids -blastdb_version {version}")
            self.assert_like_ncbi(f"{SEARCH} p", keep=re.compile(r"\S+ title").findall)
            self.assert_like_ncbi(f"{SEARCH} p -outfmt", "6 sseqid sacc saccver sgi")

    def test_a_missing_database(self):
        for line in ("blastdbcmd -info -db none", "blastp -query q.faa -db none"):
            program, *words = line.split()
            theirs, ours = (
                self.run_command(path, *words, status=2).stderr for path in (NCBI[program], LINKS / program)
            )
            self.assertIn(re.search(r"No alias .* path \[[^:]*", theirs)[0], ours)


class InPlaceTest(NcbiCase):
    def test_every_search_gives_what_our_own_format_gives(self):
        def subject(alphabet, wanted, odd):
            letters = self.letters(alphabet, self.random.choice([1, 2, 3, 5, 40, 90, 300]))
            if self.random.random() < 0.02:
                letters += self.mutated(wanted, alphabet + odd, 31) + odd[0] * self.random.choice(
                    [1, 30, 5000]
                )
            return letters

        for kind, alphabet, wanted, odd, searches in [
            ("prot", RESIDUES, self.protein, "XBZU", ["q.faa", "q.faa --fast", "q.fna"]),
            ("nucl", BASES, gene_of(self.protein), "NRYK", ["q.fna", "q.fna --fast", "q.faa"]),
        ]:
            self.write_fasta("d.fa", [(f"s{n}", subject(alphabet, wanted, odd)) for n in range(2500)])
            self.ncbi(f"makeblastdb -in d.fa -dbtype {kind} -out {kind} -max_file_sz 120KB")
            self.assertTrue(list(self.folder.glob(f"{kind}.01.*")))
            self.strandline(
                "makedb", "d.fa", "-o", "d.sldb", "--type", "dna" if kind == "nucl" else "protein"
            )
            dump = [self.strandline("get", name, "--all").stdout for name in (kind, "d.sldb")]
            self.assert_same_text(*dump)
            self.assertIn("verified", self.strandline("info", kind, "--verify").stdout)
            for query, *options in map(str.split, searches):
                found = [self.find("std sseq", *options, query=query, db=name) for name in (kind, "d.sldb")]
                self.assertEqual(*found)
                self.assertGreater(len(found[0]), 20)

    def test_more_files_than_a_process_may_open(self):
        self.ncbi("makeblastdb -in q.faa -dbtype prot -out v -blastdb_version 4")
        for n in range(400):
            for ending in ("pin", "phr", "psq"):
                os.link(self.folder / f"v.{ending}", self.folder / f"v{n}.{ending}")
        (self.folder / "all.pal").write_text("DBLIST " + " ".join(f"v{n}" for n in range(400)))
        line = f"ulimit -n 100 && '{STRANDLINE}' blastp -query q.faa -db all -evalue 1e-20 -outfmt 6"
        self.assertEqual(len(self.run_command("sh", "-c", line).stdout.splitlines()), 400)

    def test_only_what_is_needed_is_read(self):
        """Damage far from an entry goes unseen until a search gets there."""
        self.write_fasta("d.fa", [(f"s{n}", self.letters(RESIDUES, 50)) for n in range(3000)])
        self.ncbi("makeblastdb -in d.fa -dbtype prot -out d -parse_seqids")
        for ending, cause in [("psq", "is malformed"), ("pin", "is out of place")]:
            path = self.folder / f"d.{ending}"
            whole = path.read_bytes()
            path.write_bytes(whole[:-99] + b"\xff" * 9 + whole[-90:])
            self.assertEqual(self.blast("blastdbcmd -db d -entry s7 -outfmt %l"), "50\n")
            self.assertIn("3,000 sequences", self.blast("blastdbcmd -db d -info"))
            self.assert_fails(2, cause, "blastp", "-query", "q.faa", "-db", "d", "-outfmt", "6")
            self.assert_fails(3, f"d.{ending}: the database is damaged", "info", "d", "--verify")
            path.write_bytes(whole)
        path = self.folder / "d.psq"
        path.write_bytes(path.read_bytes()[:-4096] + bytes(4096))
        self.assert_fails(2, "only zeros", "blastp", "-query", "q.faa", "-db", "d", "-outfmt", "6")

    def test_ids_that_were_not_parsed_are_found(self):
        """The first look-ups search the header file, and later ones use an index in memory."""
        self.write_fasta("d.fa", [(f"s{n} like S{n + 1}", self.letters(RESIDUES, 9)) for n in range(5000)])
        self.ncbi("makeblastdb -in d.fa -dbtype prot -out d")
        numbers = [0, 4999, 2047, 2048, 1, *self.random.sample(range(5000), 30)]
        found = self.blast("blastdbcmd -db d -outfmt %o -entry", ",".join(f"s{n}" for n in numbers))
        self.assertEqual(found.split(), list(map(str, numbers)))
