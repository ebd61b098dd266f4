"""Taxa under BLAST's names, beside NCBI's own programs."""

import json
import os
import re
import shutil
import subprocess
from unittest import mock

from blast_taxonomy import PARENTS, add_further_taxa, write_names, write_tree
from test_blast import LINKS, NCBI
from test_blast_databases import SEARCH, NcbiCase

# Each sequence's headers, with their taxa. Taxon 777 has no names.
ENTRIES = [
    {"sp|P12345|ONE_TEST": 9606},
    {"gi|77|ref|NP_000001.1|": 9606, "pdb|1ABC|A": 562, "gb|AAA00001.2|": 0},
    {"gnl|lab|two": 0},
    {"four": 10090},
    {"XP_000005.3": 777},
    {"WP_000006.1": 561},
    {"XP_000007.1": 0, "XP_000008.1": 32630, "XP_000009.1": 562},
    {"XP_000010.1": 564},
]
COLUMNS = "6 sallseqid evalue staxid staxids"
NAME_COLUMNS = "ssciname scomname sblastname sskingdom sscinames scomnames sblastnames sskingdoms"
FIELDS = "%o|%a|%T|%X|%S|%N|%L|%C|%B|%K"
MAKE = "makeblastdb -in in.faa -dbtype prot -title T -parse_seqids -taxid_map map -out"


class TaxaCase(NcbiCase):
    def setUp(self):
        super().setUp()
        titles = ["\x01".join(f"{word} text" for word in entry) for entry in ENTRIES]
        self.write_fasta("in.faa", [(title, self.protein[: 120 - 5 * n]) for n, title in enumerate(titles)])
        rows = [(word, taxon) for entry in ENTRIES for word, taxon in entry.items()]
        self.write("map", "".join(f"{word.removeprefix('gi|77|')} {taxon}\n" for word, taxon in rows))
        write_names(self.folder)
        self.ncbi(f"{MAKE} d")

    def ours(self, line, *more, **how):
        """It may write to stderr."""
        program, *words = line.split()
        return self.run_command(LINKS / program, *words, *more, **how)

    def found(self, words):
        return self.rows(f"{SEARCH} {words}", "sacc")

    def taxa_in(self, db):
        return self.ncbi(f"blastdbcmd -db {db} -entry all -outfmt %a=%T/%X").split()

    def make_multispecies(self):
        """As "many4" and "many"."""
        self.ncbi(f"{MAKE} many4 -blastdb_version 4")
        add_further_taxa(self.folder / "many4", 561, [562, 564])
        add_further_taxa(self.folder / "many4", 0, [10090])
        self.blast("makeblastdb -input_type blastdb -in many4 -dbtype prot -out many")


class FilterTest(TaxaCase):
    def test_filters_choose_sequences_and_their_headers(self):
        self.write("taxa", "562\n5\n777\n")
        self.ncbi(f"{MAKE} d4 -blastdb_version 4")
        self.ncbi(f"{MAKE} parts -max_file_sz 300B")
        for words in ["taxids 562,564", "taxids 0,9606", "taxidlist taxa"]:
            for flag in (f"-{words}", f"-negative_{words}"):
                theirs = self.assert_like_ncbi(f"{SEARCH} d {flag} -outfmt", COLUMNS)
                for db in ("d4", "parts"):
                    self.assertEqual(self.blast(f"{SEARCH} {db} {flag} -outfmt", COLUMNS), theirs, flag)

    def test_a_negative_list_may_drop_only_headers(self):
        self.assertIn("NP_000001;AAA00001", self.rows(f"{SEARCH} d -negative_taxids 562", "sallacc"))

    def test_volumes_alone_and_several_databases(self):
        self.ncbi(f"{MAKE} parts -max_file_sz 300B")
        self.ncbi("makeblastdb -in d.faa -dbtype prot -parse_seqids -taxid 562 -out other")
        for names in ["parts.01 parts.02", "parts other"]:
            self.assert_like_ncbi(SEARCH, names, "-taxids", "562,777", "-outfmt", "6 slen evalue staxids")
        self.assertEqual(self.found("parts.00 -taxids 562"), ["1ABC_A"])

    def test_headers_stand_in_for_a_missing_index(self):
        for ending in ("pot", "pdb"):
            self.ncbi(f"{MAKE} d")
            (self.folder / f"d.{ending}").unlink()
            self.assertEqual(self.found("d -taxids 562"), ["1ABC_A", "XP_000009"])

    def test_further_taxa_count(self):
        self.make_multispecies()
        self.write("taxa", "564\n")
        self.write("some.pal", "TITLE Some\nDBLIST many\nTAXIDLIST taxa\n")
        for flag in [
            "-taxids 564",
            "-taxids 10090",
            "-negative_taxids 561,562,777",
            "-negative_taxids 10090",
        ]:
            theirs = self.assert_like_ncbi(f"{SEARCH} many {flag} -outfmt", COLUMNS)
            self.assertEqual(self.blast(f"{SEARCH} many4 {flag} -outfmt", COLUMNS), theirs, flag)
        self.assert_like_ncbi(f"{SEARCH} some -outfmt", COLUMNS)
        self.assert_like_ncbi(f"blastdbcmd -db many -entry all -outfmt {FIELDS}")

    def test_a_header_that_an_alias_hides_has_no_say(self):
        self.write("taxa", "562\n10090\n")
        self.write("some.pal", "TITLE Some\nDBLIST d\nTAXIDLIST taxa\n")
        self.assert_like_ncbi(f"{SEARCH} some -outfmt", COLUMNS)
        self.assertEqual(self.found("some -taxids 9606,10090"), ["four"])
        self.assertEqual(self.found("some -negative_taxids 562"), ["four"])

    def test_the_reported_size_stays(self):
        sizes = re.compile(r"<Statistics_db.*").findall
        self.assert_like_ncbi(f"{SEARCH} d -taxids 562 -outfmt 5", keep=sizes)

    def test_every_program_filters(self):
        self.write("map", "minus 562\nfar 9606\n")
        self.ncbi("makeblastdb -in d.fna -dbtype nucl -parse_seqids -taxid_map map -out n")
        for line in ["blastn -task blastn -query q.fna", "tblastn -query q.faa", "tblastx -query q.fna"]:
            self.assertEqual(set(self.rows(f"{line} -db n -taxids 9606", "sacc")), {"far"})
        for line in ["blastx -query q.fna", "psiblast -query q.faa"]:
            self.assertEqual(set(self.rows(f"{line} -db d -taxids 10090", "sacc")), {"four"})

    def test_descendants_come_from_the_tree(self):
        self.assertEqual(self.found("d -taxids 561"), ["WP_000006"])
        write_tree(self.folder)
        bacteria = ["1ABC_A", "WP_000006", "XP_000009", "XP_000010"]
        self.assertEqual(self.found("d -taxids 2"), bacteria)
        self.assertEqual(self.found("d -taxids 561 -no_taxid_expansion"), ["WP_000006"])
        self.assertEqual(self.found("d -negative_taxids 0,1"), ["XP_000005"])
        entries = self.blast("blastdbcmd -db d -taxids 2759 -target_only -outfmt %a")
        self.assertEqual(entries.split(), ["P12345", "NP_000001.1", "four"])
        write_tree(self.folder, {taxon: parent for taxon, parent in PARENTS.items() if taxon != 1})
        self.assertEqual(self.found("d -negative_taxids 0,1"), ["XP_000005"])

    def test_where_the_names_and_the_tree_are_sought(self):
        for folder in ("beside", "on path?#%41"):
            (self.folder / folder).mkdir()
        self.ncbi(f"{MAKE} beside/d")
        for name in ("taxdb.bti", "taxdb.btd"):
            (self.folder / name).rename(self.folder / "beside" / name)
        write_tree(self.folder / "on path?#%41")
        with mock.patch.dict(os.environ, BLASTDB=str(self.folder / "on path?#%41")):
            names = self.blast("blastdbcmd -db beside/d -taxids 2759 -target_only -outfmt %L")
        self.assertEqual(names.splitlines(), ["human", "human", "house mouse"])

    def test_lists_are_sought_along_blastdb(self):
        (self.folder / "lists").mkdir()
        self.write("lists/taxa", "10090\n")
        self.write("lists/ids", "XP_000005.3\n")
        self.write("lists/gis", "77\n")
        self.ncbi(f"{MAKE} d4 -blastdb_version 4")
        with mock.patch.dict(os.environ, BLASTDB=str(self.folder / "lists")):
            for words, left in [
                ("d -taxidlist taxa", "four"),
                ("d4 -seqidlist ids", "XP_000005"),
                ("d4 -gilist gis", "NP_000001"),
            ]:
                self.assertEqual(self.assert_like_ncbi(f"{SEARCH} {words} -outfmt", "6 sacc").split(), [left])

    def test_lists_as_people_write_them(self):
        (self.folder / "taxa").write_bytes(b"\xef\xbb\xbf10090\r\n\r\n 777 \r\n")
        self.assertEqual(self.found("d -taxidlist taxa"), ["four", "XP_000005"])
        self.assert_like_ncbi(f"{SEARCH} d -taxids", "10090, +777,,", "-outfmt", COLUMNS)
        self.write("taxa", "")
        done = self.ours(f"{SEARCH} d -taxidlist taxa -outfmt", COLUMNS)
        self.assertEqual(done.stdout, self.ncbi(f"{SEARCH} d -taxidlist taxa -outfmt", COLUMNS))
        self.assertIn("taxa: names no taxon", done.stderr)

    def test_errors_have_ncbis_statuses(self):
        self.write("bad", "562\nhuman\n")
        self.write("large", "562\n\n2147483648\n")
        for status, message, line in [
            (2, "Taxonomy ID(s) not found", f"{SEARCH} d -taxids 5"),
            (2, "Taxonomy ID(s) not found", f"{SEARCH} d -negative_taxids 5"),
            (1, "Taxonomy ID(s) not found", "blastdbcmd -db d -taxids 5"),
            (1, "-taxids must be", f"{SEARCH} d -taxids 562;9606"),
            (1, "bad:2:", f"{SEARCH} d -taxidlist bad"),
            (1, "large:3:", f"{SEARCH} d -negative_taxidlist large"),
            (1, "absent", f"{SEARCH} d -taxidlist absent"),
            (1, "together", f"{SEARCH} d -taxids 562 -negative_taxids 9606"),
            (1, "together", f"{SEARCH} d -taxids 562 -seqidlist bad"),
            (1, "together", "blastp -query q.faa -subject d.faa -taxids 562"),
            (1, "give one of", "blastdbcmd -db d -taxids 562 -entry all"),
            (1, "-outfmt needs", "blastdbcmd -db d -tax_info -outfmt x"),
            (1, "together", f"{MAKE} e -taxid 562"),
            (1, "needs -parse_seqids", "makeblastdb -in in.faa -dbtype prot -taxid_map map -out e"),
            (1, "-taxid must be", "makeblastdb -in in.faa -dbtype prot -taxid -1 -out e"),
        ]:
            program, *words = line.split()
            self.assert_fails(status, message, program, *words)
            self.run_command(NCBI[program], *words, status=status)

    def test_no_input_is_overwritten(self):
        write_tree(self.folder)
        self.write("taxa", "562\n")
        for name in ("taxa", "d.pot", "taxdb.btd", "taxonomy4blast.sqlite3"):
            for line in (f"{SEARCH} d", "blastdbcmd -db d"):
                self.assert_fails(1, "is an input", *f"{line} -taxidlist taxa -out {name}".split())
        self.assert_fails(1, "is an input", *f"{MAKE} e -logfile map".split())

    def test_damage_is_refused(self):
        write_tree(self.folder)
        line = ["blastdbcmd", "-db", "d", "-taxids", "2,32630", "-outfmt", "%S"]
        for name in ("d.pot", "taxdb.bti", "taxdb.btd", "taxonomy4blast.sqlite3"):
            whole = self.read(name)
            for damaged in (whole[: len(whole) // 2], b"\xff" * len(whole)):
                (self.folder / name).write_bytes(damaged)
                self.assert_fails(2, name, *line)
            (self.folder / name).write_bytes(whole)
        write_tree(self.folder, PARENTS | {2: 562})
        self.assert_fails(2, "damaged", *line)

    def test_a_damaged_size_is_no_lack_of_memory(self):
        write_tree(self.folder)
        tree = bytearray(self.read("taxonomy4blast.sqlite3"))
        first_record = int.from_bytes(tree[108:110], "big")
        tree[first_record : first_record + 12] = b"\xff" * 12
        (self.folder / "taxonomy4blast.sqlite3").write_bytes(tree)
        self.assert_fails(2, "taxonomy4blast.sqlite3", "blastdbcmd", "-db", "d", "-taxids", "2")


class ColumnTest(TaxaCase):
    def test_columns(self):
        self.make_multispecies()
        for db in ("d", "many"):
            self.assert_like_ncbi(f"{SEARCH} {db} -outfmt", f"{COLUMNS} {NAME_COLUMNS}")
            self.assert_like_ncbi(f"{SEARCH} {db} -outfmt", f"6 sacc {NAME_COLUMNS}")
        self.assert_like_ncbi(f"{SEARCH} d -taxids 562,0 -outfmt", f"{COLUMNS} {NAME_COLUMNS}")

    def test_json(self):
        def descriptions(text):
            hits = json.loads(text)["BlastOutput2"][0]["report"]["results"]["search"]["hits"]
            return [[(one.get("taxid"), one.get("sciname")) for one in hit["description"]] for hit in hits]

        self.assert_like_ncbi(f"{SEARCH} d -negative_taxids 777 -outfmt 15", keep=descriptions)


class BlastdbcmdTest(TaxaCase):
    def test_fields_and_lists(self):
        self.write("taxa", "777\n562\n")
        for words in [
            f"-entry all -outfmt {FIELDS}",
            f"-entry 1ABC_A,XP_000008 -target_only -outfmt {FIELDS}",
            f"-taxids 777,562,5 -outfmt {FIELDS}",
            "-taxids 0,562 -target_only",
            "-taxidlist taxa -target_only -outfmt %a/%T/%s",
            "-taxidlist taxa -range 3-9",
            "-tax_info",
            "-tax_info -outfmt %S:%T",
        ]:
            self.assert_like_ncbi(f"blastdbcmd -db d {words}")
        counts = self.blast("blastdbcmd -db d -tax_info -outfmt %T:%n").splitlines()[1:4]
        self.assertEqual(counts, ["0:3", "561:1", "562:2"])

    def test_without_names(self):
        (self.folder / "taxdb.btd").unlink()
        self.assert_like_ncbi(f"blastdbcmd -db d -entry all -outfmt {FIELDS}")


class NativeTest(TaxaCase):
    def test_search_knows_blasts_names_and_tree(self):
        write_tree(self.folder)
        found = self.find(
            "slineage", "--taxa", "escherichia", "--exclude-taxa", "E. coli", query="q.faa", db="d"
        )
        self.assertEqual(found, ["Bacteria;Escherichia", "Bacteria;Escherichia;Escherichia fergusonii"])

    def test_a_converted_database_needs_no_other_file(self):
        self.make_multispecies()
        write_tree(self.folder)
        lines = [
            f"blastdbcmd -entry all -outfmt {FIELDS} -db",
            "blastdbcmd -tax_info -db",
            "blastdbcmd -taxids 2 -target_only -db",
            f"{SEARCH.removesuffix('-db')} -negative_taxids 2759 -outfmt 6 -db",
        ]
        before = [self.blast(line, "many") for line in lines]
        self.strandline("makedb", "many", "-o", "own.sldb")
        for name in ("taxdb.bti", "taxdb.btd", "taxonomy4blast.sqlite3"):
            (self.folder / name).unlink()
        self.assertEqual([self.blast(line, "own.sldb") for line in lines], before)
        self.blast("makeblastdb -input_type blastdb -in own.sldb -dbtype prot -out back")
        self.assertEqual(self.taxa_in("back"), self.taxa_in("many"))


class MakeblastdbTest(TaxaCase):
    def test_the_files_are_ncbis(self):
        self.write("many", "".join(f"s{n} {self.random.randint(1, 70000)}\n" for n in range(400)))
        self.write_fasta("many.faa", [(f"s{n}", "MKVL") for n in range(400)])
        for line in [
            MAKE,
            "makeblastdb -in d.faa -dbtype prot -taxid 2147483647 -out",
            "makeblastdb -in many.faa -dbtype prot -parse_seqids -taxid_map many -out",
        ]:
            self.ncbi(f"{line} theirs")
            self.ours(f"{line} ours")
            for ending in ("phr", "pot", "pto"):
                self.assertEqual(self.read(f"ours.{ending}"), self.read(f"theirs.{ending}"), ending)
            if shutil.which("mdb_dump"):
                self.assertEqual(self.table_of("ours.ptf"), self.table_of("theirs.ptf"))

    def table_of(self, name):
        dump = subprocess.check_output(["mdb_dump", "-n", "-a", self.folder / name])
        return dump.partition(b"HEADER=END")[2]

    def test_ncbis_programs_use_them(self):
        self.ours(f"{MAKE} ours -max_file_sz 300B")
        for flag in ("-taxids 562,777", "-negative_taxids 9606"):
            ours, theirs = (self.ncbi(f"{SEARCH} {db} {flag} -outfmt", COLUMNS) for db in ("ours", "d"))
            self.assertEqual(ours, theirs)
        self.assertNotIn("FAILURE", self.ncbi("blastdbcheck -db ours -full"))

    def test_ids_of_the_map_match_as_in_ncbis(self):
        titles = "sp|P12345|A_B gi|77|ref|NP_000001.1| gi|78|gb|AAA00001.1| pdb|1ABC|A pdb|2XYZ|b gnl|lab|two"
        titles += " Mixed contig.7 99 pir||A12345 XP_000005.3 lcl|XP_000006.1 pat|US|123|7 prf||123456A"
        self.write_fasta("in.faa", [(title, "MKVL") for title in titles.split()])
        for words in [
            "p12345 77 gi|78 1ABC_A pdb|2XYZ|b two Mixed contig lcl|99 A12345 XP_000005 XP_000006 123456A",
            "A_B NP_000001.9 emb|AAA00001| 1ABC 2XYZ_B gnl|x|two mixed contig.8 99 pir||A12345 pat|US|123|7",
            "XP_000005.3 XP_000005.2 NP_000001.1 77 lab:two contig contig.7 XP_000006.1",
        ]:
            self.write("map", "".join(f"{word} {n + 1}\n" for n, word in enumerate(words.split())))
            self.ncbi(f"{MAKE} theirs")
            self.ours(f"{MAKE} ours")
            self.assertEqual(self.taxa_in("ours"), self.taxa_in("theirs"))

    def test_sequences_that_the_map_lacks_are_counted(self):
        self.write("map", "four 10090\ngi|77|ref|NP_000001.1| 9606\n")
        warning = "map: has no taxon for 6 of the 8 sequences (the first is 'sp|P12345|ONE_TEST')"
        self.assertIn(warning, self.ours(f"{MAKE} ours").stderr)
        self.write("map", "four 10090\ntwo human\n")
        self.assert_fails(1, "map:2:", *f"{MAKE} bad".split())

    def test_a_copy_keeps_or_replaces_taxa(self):
        self.make_multispecies()
        self.assertEqual(self.taxa_in("many"), self.taxa_in("many4"))
        self.write("map", "four 7\n")
        for flags in ("", "-taxid 0", "-taxid 5", "-parse_seqids -taxid_map map"):
            line = f"makeblastdb -input_type blastdb -in d -dbtype prot {flags} -out"
            self.ncbi(f"{line} theirs")
            self.ours(f"{line} ours")
            self.assertEqual(self.taxa_in("ours"), self.taxa_in("theirs"), flags)
