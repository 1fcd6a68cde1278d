is_latin(design) = all(isperm, eachcol(design.levels))

@testset "draws" begin
    lower, upper = [0 10 -1], [1 20 1]
    lhs = kernel(:lhs, 3; lower = vec(lower), upper = Tuple(upper))
    @test repr(lhs) == "KDPP.Kernel(lhs, 3 dimensions)"
    @test info(lhs, :dimensions) === 3
    centres = sampler(lhs, 8; jitter = false)
    @test eltype(centres) == Design
    for design in rand(centres, 3)
        @test size(design) == (8, 3) && is_latin(design)
        @test design ≈ lower .+ (upper - lower) .* (design.levels .- 0.5) / 8
    end
    @test is_latin(sample(2, 5; kernel = :lhs))
end

@testset "the best design" begin
    design = best_design(20, 2; seed = 1)
    closest = minimum(norm(design[i, :] - design[j, :]) for i in 1:20 for j in 1:i-1)
    @test is_latin(design) && (20closest)^2 > 16.9
    @test design_score(design) ≈ design_score(10design; upper = 10) ≈ closest
    existing = [1.0 9.0; 4.0 2.5; 8.0 5.0]
    @test best_design(7, 2; existing, upper = 10, criterion = :maxpro, effort = 0.1)[1:3, :] == existing
end

@testset "determinants" begin
    lhs, levels = kernel(:lhs, 2), [1 2; 2 3; 3 1]
    expected = logdet([exp(-prod(abs, levels[i, :] - levels[j, :])) for i in 1:3, j in 1:3])
    @test log_det(lhs, levels) ≈ log_det(lhs, Design(levels / 3, levels)) ≈ expected
    @refused :invalid_argument "no level 0" log_det(lhs, levels .- 1)
    @refused :invalid_argument "2 dimensions" log_det(lhs, levels[:, 1:1])
    @refused :invalid_argument "2 dimensions" design_score(lhs, rand(4, 3))
    @refused :unsupported "not designs" best_design(kernel(L), 3)
end
