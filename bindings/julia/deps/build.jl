# Compiles the Rust crate, and keeps its shared library beside this file.

using LibGit2: LibGit2
using Libdl: Libdl
using TOML: TOML

const PACKAGE = dirname(@__DIR__)
const LIBRARY_FILE = (Sys.iswindows() ? "kdpp." : "libkdpp.") * Libdl.dlext

"What a folder's Cargo.toml says of its package, if anything."
function crate_in(folder::String)::Dict{String,Any}
    manifest = joinpath(folder, "Cargo.toml")
    return isfile(manifest) ? get(TOML.parsefile(manifest), "package", Dict()) : Dict()
end

is_kdpp(folder::String)::Bool = get(crate_in(folder), "name", "") == "kdpp"

"Pkg copies only this package's folder, but its manifest says which repository that came from."
function origin()::Dict{String,Any}
    manifest = joinpath(dirname(Base.active_project()), "Manifest.toml")
    packages = isfile(manifest) ? get(TOML.parsefile(manifest), "deps", Dict()) : Dict()
    entry = only(get(packages, "KDPP", [Dict()]))
    haskey(entry, "repo-url") || error("cannot find the kdpp crate; set KDPP_SOURCE to a checkout of it")
    return entry
end

"The newest commit, from `revision` back, that holds this very copy of the package."
function matching_commit(repository::LibGit2.GitRepo, entry::Dict{String,Any})::String
    revision = get(entry, "repo-rev", "HEAD")
    branch = LibGit2.lookup_branch(repository, "origin/$revision", true)
    start = LibGit2.peel(LibGit2.GitCommit, @something branch LibGit2.GitObject(repository, revision))
    walker = LibGit2.GitRevWalker(repository)
    LibGit2.push!(walker, LibGit2.GitHash(start))
    for commit in walker
        folder = try
            LibGit2.GitObject(repository, "$commit:$(entry["repo-subdir"])")
        catch error
            error isa LibGit2.GitError ? continue : rethrow()
        end
        string(LibGit2.GitHash(folder)) == entry["git-tree-sha1"] && return string(commit)
    end
    error("$(entry["repo-url"]) no longer has this version of KDPP; run `Pkg.update(\"KDPP\")`")
end

"Finds the crate, or else clones it into `scratch`."
function find_crate(scratch::String)::String
    if haskey(ENV, "KDPP_SOURCE")
        is_kdpp(ENV["KDPP_SOURCE"]) || error("KDPP_SOURCE is $(ENV["KDPP_SOURCE"]), which holds no kdpp crate")
        return ENV["KDPP_SOURCE"]
    end
    bundled, checkout = joinpath(@__DIR__, "crate"), dirname(dirname(PACKAGE))
    is_kdpp(bundled) && return bundled
    is_kdpp(checkout) && return checkout
    entry, clone = origin(), joinpath(scratch, "kdpp")
    cloned = try
        LibGit2.clone(entry["repo-url"], clone)
    catch
        error("cannot clone $(entry["repo-url"]); add it by an absolute address, or set KDPP_SOURCE to a checkout")
    end
    LibGit2.with(cloned) do repository
        LibGit2.checkout!(repository, matching_commit(repository, entry))
    end
    return clone
end

function find_cargo()::String
    rustup = joinpath(get(ENV, "CARGO_HOME", joinpath(homedir(), ".cargo")), "bin", "cargo")
    cargo = Sys.which("cargo")
    return @something cargo Sys.which(rustup) error("KDPP needs cargo; install Rust from https://rustup.rs")
end

function build(scratch::String)::Nothing
    cargo, crate = find_cargo(), abspath(find_crate(scratch))
    wanted, found = TOML.parsefile(joinpath(PACKAGE, "Project.toml"))["version"], crate_in(crate)["version"]
    found == wanted || error("KDPP $wanted needs the same version of the kdpp crate, but $crate has $found")
    target = abspath(get(ENV, "CARGO_TARGET_DIR", joinpath(scratch, "target")))
    run(Cmd(`$cargo build --release --locked --lib --target-dir $target`; dir = crate))
    # A new file and a rename, since a running Julia may have the old one mapped.
    fresh = cp(joinpath(target, "release", LIBRARY_FILE), joinpath(@__DIR__, "new-$LIBRARY_FILE"); force = true)
    mv(fresh, joinpath(@__DIR__, LIBRARY_FILE); force = true)
    return nothing
end

haskey(ENV, "KDPP_LIBRARY") || mktempdir(build)
