# Calling the library. A Julia exception must never unwind through its frames, so interrupts are
# held back during a call, and each callback catches what it meets and leaves it for the caller.

"One call in progress, which its callbacks find in the task's storage."
mutable struct Call
    const progress::Any
    listener::Any
    failure::Union{Some{Any},Nothing}
end

current_call()::Call = task_local_storage(Call)

"Runs the body of a callback, and gives the library 0 for success or 1 for failure."
@inline function shielded(body::F, guard::Union{Guard,Nothing})::Cint where {F}
    try
        # Only the calling task holds interrupts back; the library's own threads have no such state.
        return on_library_thread() ? body() : Base.reenable_sigint(body)
    catch error
        if on_library_thread()
            @atomicreplace guard.failure nothing => Some{Any}(error)
        else
            current_call().failure = Some{Any}(error)
        end
        return 1
    end
end

function on_library_thread()::Bool
    storage = current_task().storage
    return storage === nothing || get(storage::IdDict{Any,Any}, Call, nothing) === nothing
end

function report(stage::Cstring, done::UInt64, total::UInt64, ::Ptr{Cvoid})::Cint
    return shielded(nothing) do
        call = current_call()
        call.listener === nothing && (call.listener = listener(call.progress))
        Cint(call.listener(unsafe_string(stage), done % Int, total % Int) === :stop)
    end
end

"Runs `work` when each of the handles' Julia functions is free."
function in_turn(work::F, handles::Tuple) where {F}
    all(handle -> handle.guard === nothing, handles) && return work()
    turns = ReentrantLock[
        handle.guard.turn for handle in handles
        if handle.guard !== nothing && handle.guard.turn !== nothing
    ]
    # One order for all tasks, or two could wait for each other.
    length(turns) > 1 && sort!(turns; by = objectid)
    held = 0
    try
        for turn in turns
            lock(turn)
            held += 1
        end
        return work()
    finally
        foreach(unlock, view(turns, 1:held))
    end
end

"What a callback threw, or else the library's own error."
@noinline function failure_of(call::Call, status::Cint, @nospecialize(handles::Tuple))
    failure = call.failure
    error = last_error(status)
    for handle in handles
        handle.guard !== nothing && error.status == :callback || continue
        elsewhere = @atomicswap handle.guard.failure = nothing
        failure === nothing && (failure = elsewhere)
    end
    return something(failure, error)
end

"Runs `work`, a C call that gives a status and may call back, and throws what went wrong."
Base.@nospecializeinfer function supervised(@nospecialize(work), handles::Tuple)::Nothing
    progress = nothing
    for handle in handles
        handle.progress === nothing || (progress = handle.progress)
    end
    # The box hides the type of `work`, so that all this is compiled once and not for each call.
    call, job = Call(progress, nothing, nothing), Ref{Any}(work)
    task, storage = current_task(), task_local_storage()
    outer, was_sticky = get(storage, Call, nothing), task.sticky
    try
        # A callback may yield, and the library's frames must resume on the same thread.
        task.sticky = true
        storage[Call] = call
        status = in_turn(() -> Base.disable_sigint(() -> holding(() -> job[]()::Cint, handles)), handles)
        status == 0 && call.failure === nothing || throw(failure_of(call, status, handles))
    finally
        storage[Call] = outer
        task.sticky = was_sticky
        call.listener === nothing || erase(call.listener)
    end
    return nothing
end

"""
Splits `name(value::Type, ...)` into bindings of its arguments, those of them marked `::Handle`,
and the `@ccall` itself.
"""
function parse_call(call::Expr, result::Union{Symbol,Expr}, gc_safe::Bool)::NTuple{3,Expr}
    bindings, handles, arguments = Expr(:block), Expr(:tuple), Expr[]
    for argument in call.args[2:end]
        value, type = argument.args
        name = gensym()
        if type == :Handle
            push!(bindings.args, :($name = $value.handle::Handle))
            push!(handles.args, name)
            push!(arguments, :($name.pointer::Ptr{Cvoid}))
        else
            push!(bindings.args, :($name = $value))
            push!(arguments, :($name::$type))
        end
    end
    address = gensym()
    push!(bindings.args, :($address = @address $(call.args[1])))
    return bindings, handles, :(@ccall gc_safe = $gc_safe $(Expr(:$, address))($(arguments...))::$result)
end

"Calls a C function that is quick and never calls back. A `Cstring` comes back copied, or `nothing`."
macro quick(typed::Expr)
    call, result = typed.args
    bindings, handles, body = parse_call(call, result, false)
    result == :Cstring && (body = :(string_or_nothing($body)))
    return esc(Expr(:let, bindings, :(holding(() -> $body, $handles))))
end

"Calls a C function that gives a status. Other threads may collect garbage meanwhile."
macro checked(call::Expr)
    bindings, handles, body = parse_call(call, :Cint, true)
    return esc(Expr(:let, bindings, :(supervised(() -> $body, $handles))))
end

"""
    version() -> VersionNumber

The version of the kdpp library in use.
"""
version()::VersionNumber = VersionNumber(@quick kdpp_version()::Cstring)
