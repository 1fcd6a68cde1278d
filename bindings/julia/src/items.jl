# Items, by number or by label.

function labels(kernel::Kernel, items::Any = 1:length(kernel))
    return each_of("item", length(kernel), items) do item
        kernel.labels === nothing && return @quick kdpp_kernel_label(kernel::Handle, item::Csize_t)::Cstring
        label = kernel.labels[item+1]
        isempty(label) ? nothing : label
    end
end

"""
    sources(kernel, items = all)

The node, vertex, edge or row of the input that an item stands for, or those of several items.
"""
sources(kernel::Kernel, items::Any = 1:length(kernel)) = each_of("item", length(kernel), items) do item
    1 + Int(@quick kdpp_kernel_source(kernel::Handle, item::Csize_t)::Csize_t)
end

function find(kernel::Kernel, label::Label)::Int
    kernel.places === nothing || return place_of(kernel.places, label)
    found = Ref(0)
    check(@quick kdpp_kernel_find(kernel::Handle, String(label)::Cstring, found::Sizes)::Cint)
    return found[] + 1
end

item_number(kernel::Kernel, label::Label)::Int = find(kernel, label) - 1
item_number(::Union{Kernel,Nothing}, number::Any)::Int = from_one("item", number)

"Numbers from 0 for one item, a collection of them, or a mask."
item_numbers(kernel::Union{Kernel,Nothing}, items::Any)::Vector{Int} =
    vec(Int[item_number(kernel, item) for item in several(items)])
item_numbers(kernel::Kernel, ::Colon)::Vector{Int} = collect(0:length(kernel)-1)
function item_numbers(kernel::Union{Kernel,Nothing}, mask::AbstractVector{Bool})::Vector{Int}
    kernel === nothing || one_each("flags in the mask", mask, length(kernel), "items")
    return findall(mask) .- firstindex(mask)
end

is_named(values::Any)::Bool = values isa Union{AbstractDict,NamedTuple,AbstractVector{<:Pair}}

"One value for each item, from values that are keyed by label or number."
function in_item_order(kernel::Kernel, option::Symbol, named::Any)::Vector{Float64}
    values, seen = buffer(Float64, length(kernel)), falses(length(kernel))
    for (key, value) in (named isa NamedTuple ? pairs(named) : named)
        item = item_number(kernel, key) + 1
        item <= length(values) || refuse("option \"$option\" names item $item, but the last is $(length(values))")
        seen[item] && refuse("option \"$option\" names item $(repr(key)) twice")
        values[item], seen[item] = real_of(value), true
    end
    gap = findfirst(!, seen)
    gap === nothing ||
        refuse("option \"$option\" has no value for item $(repr(something(labels(kernel, gap), gap)))")
    return values
end
in_item_order(::Nothing, option::Symbol, ::Any) = refuse("option \"$option\" takes a plain vector, without names")
