@testset "the manual's examples run" begin
    manual = read(joinpath(ROOT, "docs", "julia.md"), String)
    examples = [found[1] for found in eachmatch(r"```julia\n(.*?)```"s, manual) if !occursin("Pkg", found[1])]
    @test length(examples) > 5
    session = Module()
    mktempdir() do folder
        birds = foldl((clade, tip) -> "($clade:1,bird$tip:$tip)", 1:299; init = "Pica_pica")
        write(joinpath(folder, "birds.nwk"), birds, ";")
        write(joinpath(folder, "roads.txt"), join(("$town $(town + 1)\n" for town in 1:99)))
        cd(() -> foreach(example -> include_string(session, example), examples), folder)
    end
    @test length(@invokelatest getglobal(session, :tips)) == 200
end
