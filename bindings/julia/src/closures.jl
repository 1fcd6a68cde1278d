# Julia functions as kernels.

"Mutable, so that it has an address for the library to hand back."
mutable struct Closure{F}
    const entry::F
    const guard::Guard
end

# Compiled for each function, so that the loop costs what it would in C.
function fill_entries(count::Csize_t, rows::Sizes, columns::Sizes, out::Ptr{Float64}, closure::Closure)::Cint
    return shielded(closure.guard) do
        for place in 1:count % Int
            entry = closure.entry(unsafe_load(rows, place) + 1, unsafe_load(columns, place) + 1)
            unsafe_store!(out, real_of(entry), place)
        end
        Cint(0)
    end
end

function closure_kernel(
    name::String, entry::F, count::Int; labels = nothing, thread_safe::Bool = false, keywords...,
)::Kernel where {F}
    guard = Guard(thread_safe ? nothing : ReentrantLock(), nothing)
    closure = Closure(entry, guard)
    callback = @cfunction(fill_entries, Cint, (Csize_t, Sizes, Sizes, Ptr{Float64}, Ref{Closure{F}}))
    options = Options(:kernel_batch_callback, (; thread_safe, keywords...); guard)
    return GC.@preserve closure callback_kernel(name, count, callback, closure, options, labels)
end

Base.@nospecializeinfer function callback_kernel(
    name::String, count::Int, callback::Ptr{Cvoid}, @nospecialize(closure), options::Options,
    @nospecialize(labels),
)::Kernel
    user = pointer_from_objref(closure)::Ptr{Cvoid}
    return new_kernel(name, options; roots = closure, labels) do options, out
        @checked kdpp_kernel_batch_callback(
            count::Csize_t, callback::Ptr{Cvoid}, user::Ptr{Cvoid}, C_NULL::Ptr{Cvoid},
            options::Handle, out::Output,
        )
    end
end

# Anything callable will do, so these must give way to the method for names.
kernel(entry::F, count::Integer; keywords...) where {F} =
    closure_kernel("function", entry, count_of("the number of items", count); keywords...)

function kernel(similarity::F, objects::AbstractVector; keywords...)::Kernel where {F}
    own = collect(objects)
    return closure_kernel("function", (i, j) -> similarity(own[i], own[j]), length(own); keywords...)
end

for type in (Integer, AbstractVector)
    @eval kernel(name::Label, argument::$type; keywords...)::Kernel =
        invoke(kernel, Tuple{Label,Vararg{Any}}, name, argument; keywords...)
end
