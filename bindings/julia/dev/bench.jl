# Times the package beside bare calls of the same C functions. Each line of output has the work,
# the yardstick's seconds and the package's. The argument is reference.c as a shared library.

using KDPP
using Libdl: dlopen, dlsym
using Random

const LIB = ENV["KDPP_LIBRARY"]
const Pointer = Ptr{Cvoid}

"The least time of each of two jobs, run in turns."
function compare(work::String, theirs::Function, ours::Function; budget::Float64 = 2.0)::Nothing
    theirs(), ours()
    least, deadline, runs = [Inf, Inf], time() + budget, 0
    while (runs += 1) <= 5 || time() < deadline
        least .= min.(least, (@elapsed(theirs()), @elapsed(ours())))
    end
    println(work, '\t', join(least, '\t'))
end

ok(status::Cint)::Bool = status == 0 || error(unsafe_string(@ccall LIB.kdpp_last_error()::Cstring))

"Calls a C constructor, given as a function of its output."
function made(create::Function)::Pointer
    out = Ref(C_NULL)
    ok(create(out))
    return out[]
end

"Runs `work` on an untouched buffer from malloc, as a C program would."
function with_buffer(work::Function, count::Int)::Nothing
    buffer = Libc.malloc(8count)
    ok(work(buffer))
    Libc.free(buffer)
end

"The options that make C lay out its tables as Julia does."
function by_columns()::Pointer
    options = @ccall LIB.kdpp_options_new()::Pointer
    ok(@ccall LIB.kdpp_options_set_text(options::Pointer, "layout"::Cstring, "column"::Cstring)::Cint)
    return options
end

"A sampler with seed 1 and, unlike the package's, no progress callback."
function bare_sampler(kernel::Pointer, k::Int, draws::Int = 1)::Pointer
    options = @ccall LIB.kdpp_options_new()::Pointer
    ok(@ccall LIB.kdpp_options_set_int(options::Pointer, "draws"::Cstring, draws::Int64)::Cint)
    walk = made() do out
        @ccall LIB.kdpp_sampler_new(kernel::Pointer, k::Csize_t, 1::UInt64, options::Pointer, out::Ref{Pointer})::Cint
    end
    @ccall LIB.kdpp_options_free(options::Pointer)::Cvoid
    return walk
end

"Makes a sampler, draws once, and frees both it and the kernel."
function first_draw(kernel::Pointer, k::Int)::Nothing
    walk = bare_sampler(kernel, k)
    draw_many(walk, 1, k)
    @ccall LIB.kdpp_sampler_free(walk::Pointer)::Cvoid
    @ccall LIB.kdpp_kernel_free(kernel::Pointer)::Cvoid
end

draw_many(walk::Pointer, draws::Int, k::Int)::Nothing = with_buffer(draws * k) do items
    @ccall LIB.kdpp_sampler_seek(walk::Pointer, 0::UInt64)::Cint
    @ccall LIB.kdpp_sampler_draw_many(walk::Pointer, draws::Csize_t, items::Pointer, (draws * k)::Csize_t)::Cint
end

function later_draws(work::String, kernel::KDPP.Kernel, k::Int, draws::Int)::Nothing
    walk, bare = sampler(kernel, k; seed = 1, draws), bare_sampler(kernel.handle.pointer, k, draws)
    compare(work, () -> draw_many(bare, draws, k), () -> draw(seekstart(walk), draws))
end

function trees(rng::AbstractRNG, nodes::Int = 1_000_000)::Nothing
    parents = [0; [rand(rng, 1:node-1) for node in 2:nodes]]
    from_zero = parents .- 1
    function in_c()
        tree = made() do out
            @ccall LIB.kdpp_tree_from_parents(
                nodes::Csize_t, from_zero::Ptr{Int64}, C_NULL::Pointer, C_NULL::Pointer, C_NULL::Pointer,
                out::Ref{Pointer},
            )::Cint
        end
        create(out) = @ccall LIB.kdpp_kernel_intersection(tree::Pointer, C_NULL::Pointer, out::Ref{Pointer})::Cint
        first_draw(made(create), 200)
        @ccall LIB.kdpp_tree_free(tree::Pointer)::Cvoid
    end
    in_julia() = KDPP.closing(tree -> sample(tree, 200; seed = 1), KDPP.Tree(parents))
    compare("a tree of a million nodes, first, k = 200", in_c, in_julia)

    tips = kernel(KDPP.Tree(parents))
    walk, count = sampler(tips, 200; seed = 1, draws = 1000), length(tips)
    later_draws("the same, 10 later draws", tips, 200, 10)
    bare = bare_sampler(tips.handle.pointer, 200, 1000)
    chances(out) = @ccall LIB.kdpp_sampler_inclusion(bare::Pointer, out::Pointer, count::Csize_t)::Cint
    compare("the same, inclusion probabilities", () -> with_buffer(chances, count), () -> inclusion(walk))
    threaded = sampler(tips, 200; seed = 1, draws = 1000, threads = 2)
    compare("the same, 1,000 draws on two threads", (() -> draw(seekstart(s), 1000) for s in (walk, threaded))...)
end

function graphs(side::Int = 300)::Nothing
    cell = LinearIndices((side, side))
    grid = KDPP.Graph([vec(cell[1:end-1, :] .=> cell[2:end, :]); vec(cell[:, 1:end-1] .=> cell[:, 2:end])])
    later_draws("a $side × $side grid, a later draw, k = 200", kernel(grid), 200, 1)
end

function gaussian(points::Matrix{Float64}, i::Int, j::Int)::Float64
    squared = 0.0
    for column in 1:5
        squared += @inbounds (points[column, i] - points[column, j])^2
    end
    return exp(-2squared)
end

function users_kernels(rng::AbstractRNG, n::Int = 2000, many::Int = 100_000)::Nothing
    points = rand(rng, 5, many)
    matrix = [gaussian(points, i, j) for i in 1:n, j in 1:n]
    dense(out) = @ccall LIB.kdpp_kernel_dense(n::Csize_t, matrix::Pointer, C_NULL::Pointer, out::Ref{Pointer})::Cint
    once(kernel) = KDPP.closing(kernel -> sample(kernel, 50; seed = 1), kernel)
    compare("G(2,000) as a matrix, first, k = 50", () -> first_draw(made(dense), 50), () -> once(kernel(matrix)))

    table, options = randn(rng, 20_000, 100), by_columns()
    features(out) = @ccall LIB.kdpp_kernel_features(
        20_000::Csize_t, 100::Csize_t, table::Pointer, options::Pointer, out::Ref{Pointer},
    )::Cint
    in_c() = first_draw(made(features), 50)
    compare("20,000 × 100 features, first, k = 50", in_c, () -> once(kernel(:features, table)))

    entries = dlsym(dlopen(only(ARGS)), :gaussian)
    callback(out) = @ccall LIB.kdpp_kernel_batch_callback(
        many::Csize_t, entries::Pointer, points::Pointer, C_NULL::Pointer, C_NULL::Pointer, out::Ref{Pointer},
    )::Cint
    closure() = once(kernel((i, j) -> gaussian(points, i, j), many))
    compare("G(100,000) as a closure, first, k = 50", () -> first_draw(made(callback), 50), closure)

    small = matrix[1:20, 1:20]
    later_draws("20 items, 10,000 draws, k = 5", kernel(small), 5, 10_000)
    sample(small, 5)
    println("small\t0\t", minimum(_ -> @elapsed(foreach(_ -> sample(small, 5), 1:100)) / 100, 1:50))
end

function designs(k::Int = 100_000, columns::Int = 10)::Nothing
    lhs = made(out -> @ccall LIB.kdpp_kernel_lhs(columns::Csize_t, by_columns()::Pointer, out::Ref{Pointer})::Cint)
    walk, bare, cells = sampler(kernel(:lhs, columns), k; seed = 1), bare_sampler(lhs, k), k * columns
    function both_tables(levels)
        points = levels + 8cells
        @ccall LIB.kdpp_sampler_seek(bare::Pointer, 0::UInt64)::Cint
        @ccall LIB.kdpp_sampler_draw_design(bare::Pointer, levels::Pointer, points::Pointer, cells::Csize_t)::Cint
    end
    compare("a 100,000 × 10 design", () -> with_buffer(both_tables, 2cells), () -> draw(seekstart(walk)))
end

trees(Xoshiro(1))
graphs()
users_kernels(Xoshiro(2))
designs()
