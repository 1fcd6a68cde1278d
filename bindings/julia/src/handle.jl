# Ownership of the library's objects.

"What a kernel written in Julia shares with every handle that can run it."
mutable struct Guard
    "Held through each call, unless the function is thread-safe."
    const turn::Union{ReentrantLock,Nothing}
    "What the function threw on one of the library's threads."
    @atomic failure::Union{Some{Any},Nothing}
end

"""
A pointer that is freed once: when it has been closed or collected, and no call is using it.
Serialisation nulls the pointer, which then reads as closed.
"""
mutable struct Handle
    const kind::Symbol
    const pointer::Ptr{Cvoid}
    "The C function that frees it, or the handle of which it is a share."
    const free::Union{Ptr{Cvoid},Handle}
    "The Julia objects that the library points into."
    const roots::Any
    const guard::Union{Guard,Nothing}
    "The `progress` that it was made with."
    const progress::Any
    ballast::Ptr{Cvoid}
    "The shares and the calls in progress, and 1 more while it is open."
    @atomic users::Int
    @atomic open::Bool

    function Handle(kind, pointer, free; roots = nothing, guard = nothing, progress = nothing)
        return finalizer(close, new(kind, pointer, free, roots, guard, progress, C_NULL, 1, true))
    end
end

"""
Tells the collector about the library's memory, which it cannot see, so that a loop that drops
large handles does not fill the machine. The ballast is never touched, and so takes no real memory.
"""
function weigh!(handle::Handle, bytes::Real)::Handle
    bytes < 2^16 || (handle.ballast = @ccall jl_malloc(floor(min(bytes, 2^28))::Csize_t)::Ptr{Cvoid})
    return handle
end

Base.isopen(handle::Handle)::Bool = handle.pointer != C_NULL && @atomic handle.open

function Base.close(handle::Handle)::Nothing
    handle.pointer != C_NULL && (@atomicswap handle.open = false) && release(handle)
    return nothing
end

@noinline function refuse_closed(handle::Handle)
    cause = handle.pointer == C_NULL ? "was saved in another session or process" : "has been closed"
    refuse("this $(handle.kind) $cause; make it again")
end

function acquire(handle::Handle)::Nothing
    while true
        users = @atomic handle.users
        users > 0 && isopen(handle) || refuse_closed(handle)
        (@atomicreplace handle.users users => users + 1).success && return nothing
    end
end

function release(handle::Handle)::Nothing
    if (@atomic handle.users -= 1) == 0
        free = handle.free
        free isa Handle ? release(free) : ccall(free, Cvoid, (Ptr{Cvoid},), handle.pointer)
        @ccall jl_free(handle.ballast::Ptr{Cvoid})::Cvoid
    end
    return nothing
end

"A second handle, which keeps the pointer alive until it too is closed."
function shared(handle::Handle)::Handle
    acquire(handle)
    return Handle(handle.kind, handle.pointer, handle; handle.roots, handle.guard, handle.progress)
end

"Runs `work` while the handles cannot be freed, even by a callback or another task."
@inline function holding(work::F, handles::Tuple) where {F}
    isempty(handles) && return work()
    handle = first(handles)
    acquire(handle)
    try
        return GC.@preserve handle holding(work, Base.tail(handles))
    finally
        release(handle)
    end
end

# A second owner of the pointer would outlive it.
Base.deepcopy_internal(handle::Handle, ::IdDict)::Handle = handle

"Anything with a `handle`."
abstract type Owner end

"""
    close(object)

Frees a tree, graph, kernel or sampler now, and not when it is collected. What was made from it
lives on, and any further use of it is an error.
"""
Base.close(owner::Owner)::Nothing = close(owner.handle)
Base.isopen(owner::Owner)::Bool = isopen(owner.handle)
Base.broadcastable(owner::Owner)::Ref = Ref(owner)

"Runs `work` on something, and then closes it."
function closing(work::F, owner::Owner) where {F}
    try
        return work(owner)
    finally
        close(owner)
    end
end
