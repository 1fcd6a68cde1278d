const ENDLESS = (; method = :swap, steps = 10^12)

@testset "a function hears the reports, and can stop the work" begin
    reports = []
    stop(report...) = (push!(reports, report); :stop)
    walk = sampler(kernel(L), 3; ENDLESS..., seed = 1, progress = stop)
    @refused :cancelled "cancelled" draw(walk)
    @test only(reports) isa Tuple{String,Int,Int}
    @test position(walk) == 0
    @test_throws "enough" sample(L, 3; ENDLESS..., progress = (report...) -> (GC.gc(false); error("enough")))
    design = best_design(50, 5; effort = 10^4, progress = stop)
    @test length(reports) == 2 && all(isperm, eachcol(design.levels))
end

@testset "the bar" begin
    io = IOBuffer()
    bar = KDPP.Bar(io)
    foreach(done -> bar("drawing", done, 10), 1:4)
    KDPP.erase(bar)
    @test position(io) == 0
    bar("drawing", 5, 10)
    bar("reading", 7, 0)
    KDPP.erase(bar)
    @test String(take!(io)) == "\rdrawing |$("█"^15)$(" "^15)| 50%\e[K\rreading 7\e[K\r\e[K"
    @test KDPP.listener(true) isa KDPP.Bar && !(KDPP.listener(false) isa KDPP.Bar)
end

Sys.isunix() && @testset "Ctrl-C" begin
    Base.exit_on_sigint(false)
    try
        # The first report shows that the library is at work; the signal comes after it has returned.
        reports = 0
        command = `sh -c "sleep 0.05; kill -INT $(getpid())"`
        function interrupt(report...)
            (reports += 1) == 1 && run(command; wait = false)
            # If the signal is lost, fail and do not hang.
            return reports > 300 ? :stop : nothing
        end
        walk = sampler(kernel(L), 3; ENDLESS..., seed = 1, progress = interrupt)
        outcome = try
            draw(walk)
        catch error
            error
        end
        @test outcome isa InterruptException
        @test position(walk) == 0 && log_probability(walk, 1:3) < 0
    finally
        Base.exit_on_sigint(!isinteractive())
    end
end
