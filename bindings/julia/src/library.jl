# Finding the shared library and its functions. Julia nulls these pointers when it precompiles.

const LIBRARY = Ref(C_NULL)
const LIBRARY_FILE = (Sys.iswindows() ? "kdpp." : "libkdpp.") * Libdl.dlext

library_path()::String = get(ENV, "KDPP_LIBRARY", joinpath(dirname(@__DIR__), "deps", LIBRARY_FILE))

function open_library(path::String, wanted::VersionNumber)::Ptr{Cvoid}
    isfile(path) || error("there is no kdpp library at $path; run `import Pkg; Pkg.build(\"KDPP\")`")
    library = Libdl.dlopen(path)
    found = VersionNumber(unsafe_string(ccall(Libdl.dlsym(library, :kdpp_version), Cstring, ())))
    Base.thisminor(found) == Base.thisminor(wanted) && found >= wanted ||
        error("KDPP $wanted cannot use kdpp $found at $path; run `import Pkg; Pkg.build(\"KDPP\")`")
    return library
end

@noinline function look_up(name::Symbol)::Ptr{Cvoid}
    LIBRARY[] == C_NULL && (LIBRARY[] = open_library(library_path(), pkgversion(KDPP)))
    return Libdl.dlsym(LIBRARY[], name)
end

"The address of a C function, looked up once for each place that names it."
macro address(name::Symbol)
    cache = Ref(C_NULL)
    return :($cache[] == C_NULL ? ($cache[] = look_up($(QuoteNode(name)))) : $cache[])
end
