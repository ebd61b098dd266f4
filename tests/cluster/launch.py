"""Starts strandline-mpi with all its ranks on this machine."""

import os
import unittest

PROGRAM = os.environ.get("STRANDLINE_MPI")
needs_mpi = unittest.skipUnless(PROGRAM, "strandline-mpi is not built, since MPI was not found")

# Open MPI's settings: shared memory between ranks, loopback to mpirun, and any user on any number of cores.
os.environ |= {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "ASAN_OPTIONS": "detect_leaks=0",  # The library leaks.
}


def mpi_search(ranks, *options, command="search"):
    return ["mpirun", "-n", ranks, "--bind-to", "none", PROGRAM, command, *options]
