"""The MPI example, on this machine."""

from support import LINK, ROOT, SANITIZE, STRICT, InFolder, attempt, run, write_birds

# Open MPI's settings for a container: root, few cores, and shared memory in place of a network.
LOCAL = {
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
    "OMPI_MCA_rmaps_base_oversubscribe": 1,
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": 1,
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    # Open MPI itself leaks.
    "ASAN_OPTIONS": "detect_leaks=0",
}

ONE_BY_ONE = r"""
#include "example.h"
int main(int argc, char **argv) {
  kdpp_tree *tree;
  kdpp_kernel *kernel;
  kdpp_sampler *sampler;
  kdpp_options *options = kdpp_options_new();
  size_t items[50];
  int draws = atoi(argv[argc - 1]);
  check(kdpp_options_set_int(options, "draws", draws));
  check(kdpp_tree_read(argv[1], NULL, &tree));
  check(kdpp_kernel_intersection(tree, NULL, &kernel));
  check(kdpp_sampler_new(kernel, 50, 1, options, &sampler));
  while (draws--) {
    check(kdpp_sampler_draw(sampler, items, 50, NULL));
    for (int i = 0; i < 50; i++) printf("%zu%c", items[i], i < 49 ? ' ' : '\n');
  }
}
"""


class Ranks(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        examples = ROOT / "examples-c"
        (cls.folder / "plain.c").write_text(ONE_BY_ONE)
        flags = ["-std=c99", *STRICT, f"-I{examples}", *LINK]
        run("cc", "plain.c", "-o", "plain", *flags, cwd=cls.folder)
        run("mpicc", examples / "mpi_draws.c", "-o", "ranks", *SANITIZE, *flags, cwd=cls.folder)
        cls.tree = write_birds(cls.folder)

    def mpirun(self, ranks, *arguments):
        command = ["mpirun", "--timeout", "120", "-n", str(ranks), self.folder / "ranks"]
        return attempt(*command, *map(str, arguments), **LOCAL)

    def test_any_number_of_ranks_gives_the_draws_of_one_process(self):
        for ranks, draws in ((1, 100), (3, 100), (3, 2)):
            expected = run(self.folder / "plain", self.tree, str(draws))
            self.assertEqual(len(set(expected.splitlines())), draws)
            done = self.mpirun(ranks, self.tree, 50, draws)
            self.assertEqual((done.returncode, done.stdout), (0, expected), done.stderr)

    def test_an_error_ends_every_rank(self):
        done = self.mpirun(2, self.folder / "absent.nwk", 50, 10)
        self.assertEqual(done.returncode, 1)
        self.assertIn("absent.nwk", done.stderr)
