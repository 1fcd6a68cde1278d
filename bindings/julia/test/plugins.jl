@testset "a plugin's kernel needs no code here" begin
    plugin, source = joinpath(mktempdir(), "tanimoto.so"), joinpath(ROOT, "examples-c", "tanimoto_plugin.c")
    @refused :io "tanimoto.so" load_plugin(plugin)
    run(`cc -shared -fPIC -I$ROOT/include $source -o $plugin`)
    load_plugin(plugin)
    @test "example.tanimoto" in kernels()
    fingerprints = Bool[1 1 0 0; 0 1 1 1; 1 0 0 1]
    shared = fingerprints * fingerprints'
    @test Matrix(kernel("example.tanimoto", fingerprints)) ≈ shared ./ (diag(shared) .+ diag(shared)' - shared)
    @test sample(fingerprints, 3; kernel = "example.tanimoto") == 1:3
end
