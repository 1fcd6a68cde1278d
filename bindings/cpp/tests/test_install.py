"""Installs as the manual says, and samples a tree with the manual's programs."""

import re
import shlex
import shutil

from support import BUILD, ROOT, InFolder, attempt, run, samples, write_birds

VERSION = re.search(r'^version = "(.*)"', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[1]


def program(language):
    return next(code for code in samples(language) if "int main" in code)


class User(InFolder):
    def project(self, cmake_lists=""):
        """A fresh folder with the manual's programs and a tree."""
        folder = self.folder / self.id().split(".")[-1]
        folder.mkdir()
        (folder / "pick.c").write_text(program("c"))
        (folder / "pick.cpp").write_text(program("cpp"))
        (folder / "CMakeLists.txt").write_text(cmake_lists)
        write_birds(folder)
        return folder

    def picks(self, folder, name, **variables):
        tips = run(folder / name, cwd=folder, **variables).splitlines()
        self.assertEqual(len(set(tips)), 200)
        return tips

    def build(self, folder, *settings):
        run("cmake", "-S", folder, "-B", folder / "build", *settings)
        run("cmake", "--build", folder / "build")


class Installed(User):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        # Staged as a packager would, and then put in its place.
        cls.prefix, stage = cls.folder / "my prefix", cls.folder / "stage"
        settings = [f"PREFIX={cls.prefix}", f"DESTDIR={stage}"]
        environment = ["env", "-u", "CARGO_PROFILE_RELEASE_OPT_LEVEL"]
        run(*environment, "make", "install", *settings, cwd=ROOT, CARGO_TARGET_DIR=BUILD.parent)
        assert not cls.prefix.exists()
        stage.joinpath(*cls.prefix.parts[1:]).rename(cls.prefix)
        assert not [path for path in stage.rglob("*") if not path.is_dir()]
        cls.search = {"PKG_CONFIG_PATH": cls.prefix / "lib" / "pkgconfig"}

    def flags(self, *request):
        return shlex.split(run("pkg-config", *request, "kdpp", **self.search))

    def test_pkg_config_links_the_shared_and_the_static_library(self):
        folder = self.project()
        self.assertEqual(self.flags("--modversion"), [VERSION])
        run("cc", "pick.c", "-o", "shared", *self.flags("--cflags", "--libs"), cwd=folder)
        self.assertRegex(run("readelf", "-d", folder / "shared"), r"\[libkdpp\.so\.\d+\]")
        static = self.flags("--static", "--cflags", "--libs")
        static[static.index("-lkdpp")] = "-l:libkdpp.a"
        run("cc", "pick.c", "-o", "static", *static, cwd=folder)
        shared = self.picks(folder, "shared", LD_LIBRARY_PATH=self.prefix / "lib")
        self.assertEqual(self.picks(folder, "static"), shared)

    def test_find_package_serves_cpp_and_c_after_a_move(self):
        in_c = "add_executable(pick_c pick.c)\ntarget_link_libraries(pick_c kdpp::static)\n"
        folder = self.project(samples("cmake")[0] + in_c)
        moved = self.prefix.rename(self.folder / "moved")
        self.addCleanup(moved.rename, self.prefix)
        self.build(folder, f"-DCMAKE_PREFIX_PATH={moved}", "-DCMAKE_CXX_STANDARD=11")
        self.assertEqual(self.picks(folder, "build/pick"), self.picks(folder, "build/pick_c"))
        self.assertNotIn("libkdpp", run("readelf", "-d", folder / "build" / "pick_c"))

    def test_find_package_serves_a_project_of_c_alone_and_checks_the_version(self):
        folder = self.project(
            "cmake_minimum_required(VERSION 3.16)\nproject(pick C)\n"
            "find_package(kdpp ${WANTED} REQUIRED)\nfind_package(kdpp)\n"
            "add_executable(pick pick.c)\ntarget_link_libraries(pick kdpp::kdpp)\n"
        )
        self.build(folder, f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DWANTED=")
        self.picks(folder, "build/pick")
        wishes = {f"{VERSION};EXACT": 0, "0...99": 0, "99": 1, f"0...<{VERSION}": 1}
        for wanted, status in wishes.items():
            done = attempt("cmake", folder / "build", f"-DWANTED={wanted}")
            self.assertEqual(done.returncode, status, wanted)


class FromGit(User):
    def test_fetch_content_builds_what_is_committed(self):
        commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
        fetch = re.sub(
            r"GIT_REPOSITORY \S+ GIT_TAG [\w.]+",
            f'GIT_REPOSITORY "file://{ROOT}" GIT_TAG {commit}',
            samples("cmake")[1],
        )
        folder = self.project(re.sub(r"find_package.*\n", fetch, samples("cmake")[0]))
        prefix = folder / "prefix"
        self.build(folder, "-DKDPP_INSTALL=ON", f"-DCMAKE_INSTALL_PREFIX={prefix}")
        tips = self.picks(folder, "build/pick")

        run("cmake", "--install", folder / "build")
        search = {"PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"}
        (command,) = [line for line in samples("sh")[1].splitlines() if "pick.c " in line]
        run("sh", "-c", command, cwd=folder, **search)
        self.assertEqual(self.picks(folder, "pick", LD_LIBRARY_PATH=prefix / "lib"), tips)

    def test_cmake_leaves_the_makefile_alone(self):
        for name in ("CMakeLists.txt", "Makefile"):
            shutil.copy(ROOT / name, self.folder)
        self.assertIn("overwrite", attempt("cmake", ".", cwd=self.folder).stderr)
        self.assertEqual((self.folder / "Makefile").read_text(), (ROOT / "Makefile").read_text())
