@testset "reading" begin
    tree = parse(Tree, TREE)
    @test repr(tree) == "KDPP.Tree(6 leaves, 11 nodes)"
    @test labels(kernel(tree)) == TIPS
    @test labels(tree, sources(kernel(tree))) == TIPS
    @test KDPP.lengths(tree, find(tree, :cod)) == 3
    @test count(==(0), KDPP.parents(tree)) == 1
    @test labels(kernel(read_tree(IOBuffer("(a,b);(c,d);"); index = 2))) == ["c", "d"]
    @refused :invalid_argument "count from 1" parse(Tree, TREE; index = 0)
    @refused :invalid_argument "no node 12" labels(tree, 12)
    @refused :parse "line 1" parse(Tree, "((a,b);")
    mktempdir() do folder
        path = joinpath(folder, "träd.nwk")
        @refused :io "träd.nwk" read_tree(path)
        write(path, TREE)
        @test Matrix(kernel(:intersection, path)) == Matrix(kernel(read_tree(path)))
    end
end

@testset "a taxonomy" begin
    mktempdir() do folder
        row(fields...) = join(fields, "\t|\t") * "\t|\n"
        nodes, names = joinpath.(folder, ("nodes.dmp", "names.dmp"))
        write(nodes, row(1, 1, "no rank"), row(20, 1, "genus"), row(31, 20, "species"), row(32, 1, "species"))
        write(names, row(20, "Apis", "", "scientific name"), row(31, "Apis cerana", "", "scientific name"))
        tree = read_tree(nodes; names)
        @test KDPP.taxon_names(tree) == [nothing, "Apis", "Apis cerana", nothing]
        @test KDPP.taxon_ranks(tree, 2:3) == ["genus", "species"]
        @test sample(tree, 1; clade = 20) == sample(tree, 1; include = "Apis cerana") == ["31"]
    end
end

@testset "parent arrays" begin
    tree = Tree([0, 1, 1, 3]; lengths = [missing, 2, 1, 4], labels = [nothing, "a", missing, :b])
    @test KDPP.parents(tree) == KDPP.parents(Tree(Int32[1, 1, 1, 3])) == [0, 1, 1, 3]
    @test labels(tree) == [nothing, "a", nothing, "b"]
    @test Matrix(kernel(tree)) == [2 0; 0 5]
    @test sample(Tree([0, 1, 1, 3]), 2) == [2, 4]
    @test diversity(Tree([0, 1, 1, 3]), [4]) == diversity(kernel(Tree([0, 1, 1, 3])), 2)
    @refused :invalid_argument "node 3 is not among" diversity(tree, [3])
    @refused :invalid_argument "3 nodes, but 2 lengths" Tree([0, 1, 1]; lengths = [1, 2])
    @refused :invalid_argument "3 nodes, but 1 labels" Tree([0, 1, 1]; labels = ["a"])
    @refused :invalid_argument r"\b3\b" Tree([0, 1, 0])
end

@testset "questions" begin
    tree = parse(Tree, TREE)
    tips = kernel(tree)
    @test tips["ant", :bee] == tips[1, 2] == 1.5
    @test log_det(tips, ["eel", "fox"]) ≈ logdet(tips, 5:6) ≈ log(5 * 4 - 3 * 3)
    @test diversity(tips, ("ant", "doe")) == diversity(tree, ["ant", "doe"]) == 4.5
    @test Matrix(kernel(parse(Tree, newick(tree, ["ant", "cod", "fox"])))) ≈ submatrix(tips, [1, 3, 6])
    long = "x"^1000
    @test occursin(long, newick(parse(Tree, "($long:1,b:1);"), long))
    @test representatives(tips, ["ant", "fox"]) == (; nearest = [1, 1, 1, 6, 6, 6], distance = [0, 3, 5, 4, 3, 0])
    @test law(Matrix(tips), 2)[best(tips, 2)] ≈ maximum(values(law(Matrix(tips), 2)))
    @test best(tree, 2; exclude = "eel", include = [:ant]) == ["ant", "fox"]
    @refused :infeasible "7" best(tips, 7)
    @refused :invalid_argument "read_tree" sample("birds.nwk", 2)
end
