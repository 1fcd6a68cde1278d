struct Broken <: Exception end

# One type for most of the functions here, so that their glue is compiled once.
struct Boxed
    entry::Any
end
(boxed::Boxed)(i, j) = boxed.entry(i, j)

"A kernel that runs `hook[]()` before each entry of `matrix`."
function hooked(matrix; keywords...)
    hook = Ref{Any}(Returns(nothing))
    return kernel(Boxed((i, j) -> (hook[](); matrix[i, j])), size(matrix, 1); keywords...), hook
end

chain(i, j) = 0.5^abs(i - j)
const CHAIN = chain.(1:400, (1:400)')

@testset "entries" begin
    @test Matrix(kernel((i, j) -> L[i, j], 6)) == L
    words = kernel(["pear", "peach", "fig"]; labels = [:a, :b, :c]) do left, right
        length(intersect(left, right))
    end
    @test words[:a, :b] == 3
    @test Matrix(kernel(Boxed((i, j) -> i == j ? 1 : j - i), 2; symmetric = false)) == [1 1; -1 1]
    @test follows(rand(Xoshiro(1), sampler(first(hooked(L)), 3), 5000), law(L, 3))
end

@testset "an error arrives as itself, and leaves everything usable" begin
    @test_throws Broken kernel(Boxed((i, j) -> throw(Broken())), 3)
    @refused :callback "(1, 1)" kernel(Boxed(Returns(NaN)), 1)
    @refused :invalid_argument "real number" kernel(Boxed(Returns("far")), 1)
    made, hook = hooked(CHAIN)
    walk = sampler(made, 5; seed = 1, method = "down-up")
    expected = draw(copy(walk), 2)
    hook[] = () -> throw(Broken())
    @test_throws Broken draw(walk)
    @test_throws Broken best(made, 3)
    hook[] = () -> throw(nothing)
    @test_throws Nothing log_det(made, 1:2)
    hook[] = Returns(nothing)
    @test draw(walk, 2) == expected
end

@testset "forced collection" begin
    # Only the sampler keeps the kernel, its function and the function's data alive.
    function orphan()
        made, hook = hooked(copy(CHAIN))
        local walk = sampler(made, 5; seed = 1, method = "down-up")
        calls = 0
        hook[] = function ()
            (calls += 1) in (1, 2, 3, 50, 100) || return
            sampler(kernel(copy(L); borrow = true), 2)
            GC.gc(calls == 1)
        end
        return walk, () -> calls
    end
    walk, times_called = orphan()
    @test draw(walk, 3) == draw(sampler(first(hooked(CHAIN)), 5; seed = 1, method = "down-up"), 3)
    @test times_called() > 100
end

@testset "a function may use the library" begin
    inner = kernel(L)
    @test Matrix(kernel(Boxed((i, j) -> inner[i, j]), 6)) == L
    made, hook = hooked(CHAIN)
    walk = sampler(made, 5; seed = 1, method = "down-up")
    expected = draw(copy(walk))
    hook[] = () -> draw(walk)
    @refused :invalid_argument "in use" draw(walk)
    hook[] = () -> (close(walk); close(made))
    @test draw(walk) == expected
    @refused :invalid_argument "closed" draw(walk)
end

@testset "threads" begin
    made, hook = hooked(CHAIN)
    options = (; seed = 1, method = "down-up", threads = 2)
    tasks = Set{Task}()
    hook[] = () -> push!(tasks, current_task())
    expected = draw(sampler(made, 5; options...), 40)
    @test tasks == Set([current_task()])

    inside, most = Threads.Atomic{Int}(0), Threads.Atomic{Int}(0)
    hook[] = function ()
        Threads.atomic_max!(most, 1 + Threads.atomic_add!(inside, 1))
        yield()
        Threads.atomic_sub!(inside, 1)
    end
    @test fetch.([Threads.@spawn submatrix(made, 1:9) for _ in 1:6]) == fill(CHAIN[1:9, 1:9], 6)
    @test most[] == 1

    safe, hook = hooked(CHAIN; thread_safe = true)
    walk, caller, visits = sampler(safe, 5; options...), current_task(), Threads.Atomic{Int}(0)
    # The calling thread waits for the library's, which would otherwise find the work done.
    elsewhere(action) = function ()
        current_task() === caller && return timedwait(() -> visits[] > 0, 10; pollint = 0.001)
        Threads.atomic_add!(visits, 1) == 0 && action()
    end
    hook[] = elsewhere(() -> GC.gc(false))
    @test draw(walk, 40) == expected
    @test visits[] > 0
    visits[] = 0
    hook[] = elsewhere(() -> throw(Broken()))
    @test_throws Broken draw(walk, 40)
end
