# The progress bar.

"The line that one call draws on."
mutable struct Bar
    const io::IO
    "How many reports are still to pass in silence, so that short calls draw nothing."
    patience::Int
    drawn::Bool
end

Bar(io::IO) = Bar(io, 4, false)

function (bar::Bar)(stage::String, done::Integer, total::Integer)::Nothing
    (bar.patience -= 1) < 0 || return nothing
    if total == 0
        state = string(done)
    else
        share = min(done / total, 1.0)
        state = "|" * rpad("█"^floor(Int, 30share), 30) * "| $(floor(Int, 100share))%"
    end
    bar.drawn = true
    print(bar.io, "\r$stage $state\e[K")
    return nothing
end

erase(bar::Bar)::Nothing = bar.drawn ? print(bar.io, "\r\e[K") : nothing
erase(::Any)::Nothing = nothing

"Turns the keyword `progress` into the function that hears the reports."
listener(::Nothing) = listener(isinteractive() && stderr isa Base.TTY)
listener(wanted::Bool) = wanted ? Bar(stderr) : Returns(nothing)
listener(progress::Any) = progress
