# The process of any size that a kernel stands for: K and L, conditioning, and probabilities.

"Makes a kernel that may share `parent`, with `create(options, out)`."
function derived(create::F, call::Symbol, parent::Kernel, keywords::Any)::Kernel where {F}
    (; roots, guard) = parent.handle
    options = Options(call, keywords; kernel = parent, guard)
    is_whole_matrix = call != :kernel_condition || is_marginal(parent)
    made = new_kernel(create, parent.name, options; roots, bytes = is_whole_matrix ? 8.0length(parent)^2.0 : 0)
    parent.labels === nothing && return made
    # Items keep their sources, which is how their labels follow them.
    return labelled(made, parent.labels[indexin(sources(made), sources(parent))])
end

"""
    to_marginal(kernel; threads) -> Kernel

The same process as a marginal kernel, K = L(I + L)⁻¹. Questions about a process convert an L each
time, so convert it once to ask many.
"""
to_marginal(kernel::Kernel; keywords...)::Kernel = derived(:kernel_to_marginal, kernel, keywords) do options, out
    @checked kdpp_kernel_to_marginal(kernel::Handle, options::Handle, out::Output)
end

"""
    to_likelihood(kernel; threads) -> Kernel

The same process as L = K(I - K)⁻¹. There is none if K has an eigenvalue of 1.
"""
to_likelihood(kernel::Kernel; keywords...)::Kernel = derived(:kernel_to_likelihood, kernel, keywords) do options, out
    @checked kdpp_kernel_to_likelihood(kernel::Handle, options::Handle, out::Output)
end

"""
    restrict(kernel, items; threads) -> Kernel

The marginal kernel of the process that is seen on some items. They keep their labels and sources.
"""
function restrict(kernel::Kernel, items::Any; keywords...)::Kernel
    numbers = item_numbers(kernel, items)
    return derived(:kernel_restrict, kernel, keywords) do options, out
        @checked kdpp_kernel_restrict(
            kernel::Handle, numbers::Sizes, length(numbers)::Csize_t, options::Handle, out::Output,
        )
    end
end

"""
    condition(kernel; include, exclude, quality, threads) -> Kernel

The kernel of the other items, given that some are in a draw and some are out. They keep their
order, labels and sources.
"""
condition(kernel::Kernel; keywords...)::Kernel = derived(:kernel_condition, kernel, keywords) do options, out
    @checked kdpp_kernel_condition(kernel::Handle, options::Handle, out::Output)
end

"""
    next_item(kernel, items; exclude, quality, threads) -> (; item, probabilities)

The item most likely to complete a partial set, given that exactly one is added, and that
probability for every item.
"""
function next_item(kernel::Kernel, items::Any; keywords...)::@NamedTuple{item::Int, probabilities::Vector{Float64}}
    item, probabilities = Ref(0), buffer(Float64, length(kernel))
    closing(Options(:kernel_next_item, (; keywords..., include = items); kernel)) do options
        @checked kdpp_kernel_next_item(
            kernel::Handle, options::Handle, item::Sizes, probabilities::Ptr{Float64}, length(probabilities)::Csize_t,
        )
    end
    return (; item = item[] + 1, probabilities)
end

"""
    log_inclusion(kernel, items; threads) -> Float64

The log-probability that a draw of any size holds all these items.
"""
function log_inclusion(kernel::Kernel, items::Any; keywords...)::Float64
    numbers, out = item_numbers(kernel, items), Ref(0.0)
    closing(Options(:kernel_log_inclusion, keywords)) do options
        @checked kdpp_kernel_log_inclusion(
            kernel::Handle, numbers::Sizes, length(numbers)::Csize_t, options::Handle, out::Ref{Float64},
        )
    end
    return out[]
end

"""
    covariance(kernel, items = all; threads) -> Matrix{Float64}

The covariances of the indicators that these items are in a draw of any size.
"""
function covariance(kernel::Kernel, items::Any = :; keywords...)::Matrix{Float64}
    numbers = item_numbers(kernel, items)
    out = buffer(Float64, length(numbers), length(numbers))
    closing(Options(:kernel_covariance, keywords)) do options
        @checked kdpp_kernel_covariance(
            kernel::Handle, numbers::Sizes, length(numbers)::Csize_t, options::Handle, out::Ptr{Float64},
            length(out)::Csize_t,
        )
    end
    return out
end

"""
    size_moments(kernel; threads) -> (; mean, variance)

The mean and the variance of the size of a draw.
"""
function size_moments(kernel::Kernel; keywords...)::@NamedTuple{mean::Float64, variance::Float64}
    mean, variance = Ref(0.0), Ref(0.0)
    closing(Options(:kernel_size_moments, keywords)) do options
        @checked kdpp_kernel_size_moments(kernel::Handle, options::Handle, mean::Ref{Float64}, variance::Ref{Float64})
    end
    return (; mean = mean[], variance = variance[])
end

"""
    size_distribution(kernel; threads) -> Vector{Float64}

The probability of each size of a draw. Element `s + 1` is that of size `s`.
"""
function size_distribution(kernel::Kernel; keywords...)::Vector{Float64}
    out = buffer(Float64, length(kernel) + 1)
    closing(Options(:kernel_size_distribution, keywords)) do options
        @checked kdpp_kernel_size_distribution(kernel::Handle, options::Handle, out::Ptr{Float64}, length(out)::Csize_t)
    end
    return out
end
