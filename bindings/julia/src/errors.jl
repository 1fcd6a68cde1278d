"""
    KDPPError <: Exception

A call that was refused. `message` names the cause, counting items from 1. `status` is one of
`:invalid_argument`, `:invalid_kernel`, `:infeasible`, `:io`, `:parse`, `:callback`, `:cancelled`,
`:too_large`, `:unsupported` and `:internal`, or `:unknown` for one that a later library added.
"""
struct KDPPError <: Exception
    status::Symbol
    message::String
end

Base.showerror(io::IO, error::KDPPError) = print(io, "KDPPError: ", error.message)

const STATUSES = (
    :invalid_argument, :invalid_kernel, :infeasible, :io, :parse, :callback, :cancelled, :too_large,
    :unsupported, :internal,
)

@noinline refuse(message::String) = throw(KDPPError(:invalid_argument, message))

"The error of this thread's last failing call."
@noinline function last_error(status::Cint)::KDPPError
    message = unsafe_string(ccall(@address(kdpp_last_error_from_one), Cstring, ()))
    return KDPPError(get(STATUSES, Int(status), :unknown), message)
end

check(status::Cint)::Nothing = status == 0 ? nothing : throw(last_error(status))
