function restored(object)
    io = IOBuffer()
    serialize(io, object)
    return deserialize(seekstart(io))
end

@testset "closed and restored handles give errors" begin
    uses = Any[
        parse(Tree, TREE) => kernel, Graph([1 => 2]) => kernel, kernel(L) => length,
        sampler(kernel(L), 2) => rand, sampler(kernel(L), 2) => copy,
    ]
    for (object, use) in uses
        saved, twin = restored(object), deepcopy(object)
        @refused :invalid_argument "saved in another session" use(saved)
        close(saved)
        @test isopen(object) && use(twin) !== nothing
        close(object)
        close(object)
        @refused :invalid_argument "has been closed" use(object)
        @test !isopen(object) && endswith(repr(object), "(closed)")
    end
end

@testset "any order of closing" begin
    tree = parse(Tree, TREE)
    tips = kernel(tree)
    close(tree)
    walk = sampler(tips)
    close(tips)
    twin = copy(walk)
    close(walk)
    @test rand(twin) isa Vector{Int}
    @test log_probability(copy(twin), ["ant"]) < 0
end

@testset "collection" begin
    freed = Ref(0)
    free = @cfunction(counter -> (unsafe_store!(counter, unsafe_load(counter) + 1); nothing), Cvoid, (Ptr{Int},))
    counted() = KDPP.Handle(:counter, pointer_from_objref(freed), free)
    function borrowed()
        matrix = copy(L)
        return sampler(kernel(matrix; borrow = true), 2), WeakRef(matrix)
    end
    GC.@preserve freed begin
        Base.invokelatest(() -> (counted(); nothing))
        original, (walk, matrix) = counted(), Base.invokelatest(borrowed)
        share = KDPP.shared(original)
        close(original)
        GC.gc()
        @test freed[] == 1
        @test matrix.value == L && length(rand(walk)) == 2
        close(share)
        close(share)
        @test freed[] == 2
    end
end

@testset "dropped kernels prompt the collector" begin
    large, before = ones(20_000, 100), Base.gc_bytes()
    kernel(:features, large)
    @test Base.gc_bytes() - before >= sizeof(large)
end

@testset "the library" begin
    @test KDPP.version() == pkgversion(KDPP)
    @test_throws "Pkg.build" KDPP.open_library("absent.so", v"0.1")
    @test_throws "cannot use" KDPP.open_library(KDPP.library_path(), v"99")
end
