# Kernels over tables, which reach the library without a copy on this side.

const TABLE_KERNELS = ("dense", "features", "points")

"A sparse table with more cells than this stays sparse, and gives its entries on demand."
const MOST_CELLS_TO_FILL = 2^22

const Flipped = Union{Adjoint{Float64,<:StridedMatrix{Float64}},Transpose{Float64,<:StridedMatrix{Float64}}}

is_contiguous(values::AbstractMatrix)::Bool = strides(values) == (1, size(values, 1))

"The memory of a table, its layout, and whether it is a copy that nobody else can change."
storage(values::Any) = (table(values), :column, true)
storage(values::StridedMatrix{Float64}) =
    is_contiguous(values) ? (values, :column, false) : (Matrix(values), :column, true)
function storage(values::Flipped)
    memory, _, is_own = storage(parent(values))
    return memory, :row, is_own
end

refuse_layout() = refuse("Julia's arrays need no `layout`; use `transpose` to swap rows and columns")

function table_kernel(name::String, values::Any; borrow::Bool = false, labels = nothing, keywords...)::Kernel
    haskey(keywords, :layout) && refuse_layout()
    haskey(keywords, :matrix) && refuse("the matrix is given twice")
    if values isa AbstractMatrix && issparse(values) && length(values) > MOST_CELLS_TO_FILL && name != "points"
        return sparse_kernel(name, values; borrow, labels, keywords...)
    end
    memory, layout, is_own = storage(values)
    rows, columns = layout == :row ? reverse(size(memory)) : size(memory)
    name == "dense" && require_square(rows, columns)
    lent = borrow || is_own
    options = Options(isempty(keywords) ? OptionInfo[] : last(registry_entry(name)), keywords)
    set!(options, :layout, layout)
    set!(options, :borrow, lent)
    roots, bytes = lent ? (memory, 0) : (nothing, 8 * length(memory))
    return GC.@preserve memory from_memory(name, pointer(memory), rows, columns, options, roots, labels, bytes)
end

Base.@nospecializeinfer function from_memory(
    name::String, start::Ptr{Float64}, rows::Int, columns::Int, options::Options,
    @nospecialize(roots), @nospecialize(labels), bytes::Int,
)::Kernel
    return new_kernel(name, options; roots, labels, bytes) do options, out
        if name == "dense"
            @checked kdpp_kernel_dense(rows::Csize_t, start::Ptr{Float64}, options::Handle, out::Output)
        elseif name == "features"
            @checked kdpp_kernel_features(
                rows::Csize_t, columns::Csize_t, start::Ptr{Float64}, options::Handle, out::Output,
            )
        else
            @checked kdpp_kernel_points(
                rows::Csize_t, columns::Csize_t, start::Ptr{Float64}, options::Handle, out::Output,
            )
        end
    end
end

require_square(rows::Int, columns::Int)::Bool = rows == columns || refuse(
    "a kernel's matrix must be square, not $rows × $columns; " *
    "for one row an item, use the kernel :points or :features",
)

function sparse_kernel(name::String, values::AbstractMatrix; borrow::Bool, keywords...)::Kernel
    if name == "features"
        # Each item's features lie together in a column of the transpose.
        items = require_finite(sparse(transpose(values)))
        product(i::Int, j::Int) = dot(view(items, :, i), view(items, :, j))
        return closure_kernel("sparse features", product, size(items, 2); thread_safe = true, keywords...)
    end
    require_square(size(values)...)
    matrix = require_finite(borrow && values isa SparseMatrixCSC ? values : sparse(values))
    get(keywords, :symmetric, true) == false || require_symmetric(matrix)
    return closure_kernel("sparse", (i, j) -> matrix[i, j], size(matrix, 1); thread_safe = true, keywords...)
end

# The library sees only the entries that it asks for, so the whole matrix is checked here.
function require_finite(matrix::SparseMatrixCSC)::SparseMatrixCSC
    place = findfirst(!isfinite, nonzeros(matrix))
    place === nothing || refuse("the matrix must be finite, but it holds $(nonzeros(matrix)[place])")
    return matrix
end

function require_symmetric(matrix::SparseMatrixCSC)::Nothing
    issymmetric(matrix) && return nothing
    for column in axes(matrix, 2), row in view(rowvals(matrix), nzrange(matrix, column))
        rounding = 8eps(Float32) * sqrt(abs(float(matrix[row, row]) * matrix[column, column]))
        abs(float(matrix[row, column]) - matrix[column, row]) <= rounding || throw(KDPPError(
            :invalid_kernel,
            "the matrix is not symmetric: entry ($row, $column) is $(matrix[row, column]), but " *
            "($column, $row) is $(matrix[column, row]); if that is meant, say `symmetric = false`",
        ))
    end
    return nothing
end
