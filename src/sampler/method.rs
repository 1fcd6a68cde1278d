//! What a sampling method provides.

use crate::error::Result;
use crate::law::Law;
use crate::random::Stream;
use crate::work::Work;

/// What a sampler is asked for. A method sees nothing else, so that the choice of method cannot
/// depend on the seed, the threads or the machine.
#[derive(Clone)]
pub(crate) struct Request {
    pub law: Law,
    /// The total variation allowed; 0 asks for an exact method.
    pub tolerance: f64,
    /// How many draws to expect, at least 1.
    pub draws: f64,
    /// A chain's length, if the user set it.
    pub steps: Option<u64>,
    /// A chain's first state, if the user set it: as given, not yet checked.
    pub start: Option<Vec<usize>>,
    /// The methods whose set-up has found that they lack the precision.
    pub given_up: Vec<&'static str>,
    /// For a method that passes the work on, and cannot itself see the table of methods.
    pub choose: Chooser,
}

/// Sets up a method and gives its name: see `choose`.
pub(crate) type Chooser =
    fn(&Request, Option<&str>, bool, &Work) -> Result<(&'static str, Box<dyn Method>)>;

impl Request {
    /// The fastest other method that is no chain, for one whose set-up lacks the precision.
    pub fn instead_of(&self, name: &'static str, work: &Work) -> Result<Box<dyn Method>> {
        let mut request = self.clone();
        request.given_up.push(name);
        let (name, method) = (self.choose)(&request, None, false, work)?;
        Ok(Box::new(Successor { name, method }))
    }
}

/// A method, ready to draw.
pub(crate) trait Method: Send {
    /// Appends one draw to the empty `out`: items in any order, or a design's levels row by row.
    /// The result must depend on `stream` alone, never on earlier draws or on threads, and a
    /// failure must leave the method usable.
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()>;

    /// A copy for another thread, which shares the large tables.
    fn fork(&self) -> Result<Box<dyn Method>>;

    /// The proven total variation from the true law: 0 if exact, 1 if nothing is proven.
    fn error_bound(&self) -> f64;

    /// Its name, if it has taken over from the method that was planned.
    fn successor(&self) -> Option<&'static str> {
        None
    }
}

/// A method on a law that is at most `leak` from the true one.
pub(crate) struct Approximate {
    pub method: Box<dyn Method>,
    pub leak: f64,
}

impl Method for Approximate {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        self.method.draw(stream, work, out)
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(Self { method: self.method.fork()?, leak: self.leak }))
    }

    fn error_bound(&self) -> f64 {
        (self.method.error_bound() + self.leak).min(1.0)
    }
}

/// A method under its own name, in place of one whose set-up gave up.
struct Successor {
    name: &'static str,
    method: Box<dyn Method>,
}

impl Method for Successor {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        self.method.draw(stream, work, out)
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        self.method.fork()
    }

    fn error_bound(&self) -> f64 {
        self.method.error_bound()
    }

    fn successor(&self) -> Option<&'static str> {
        Some(self.name)
    }
}

/// Does a method's set-up.
pub(crate) type Build<'a> = Box<dyn FnOnce(&Work) -> Result<Box<dyn Method>> + 'a>;

/// A method's offer to serve a request.
pub(crate) struct Plan<'a> {
    /// The estimated seconds, on one typical core, for the set-up and all the expected draws.
    pub seconds: f64,
    /// The error bound that the method will not exceed.
    pub error_bound: f64,
    pub build: Build<'a>,
}

/// Makes a [`Plan`], or says with `Unsupported` or `TooLarge` why it cannot. The second argument
/// is the cost of the best plan so far: a method that cannot beat it should not probe the kernel.
pub(crate) type Planner = for<'a> fn(&'a Request, f64, &Work) -> Result<Plan<'a>>;

/// A row of the table of methods. Rows for different kernels may share a name.
pub(crate) struct MethodEntry {
    pub name: &'static str,
    /// Whether it knows this kind of kernel at all.
    pub applies: fn(&Law) -> bool,
    /// Whether it is a Markov chain, and so takes `steps` and `start`.
    pub chain: bool,
    pub any_size: bool,
    pub power: bool,
    pub plan: Planner,
}
