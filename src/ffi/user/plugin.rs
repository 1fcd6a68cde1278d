//! Kinds of kernel that a C program or a shared library adds to the registry.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::Path;
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError};

use super::callback::{Owned, batched, kdpp_batch_fn, kdpp_release_fn};
use super::host::{Context, kdpp_host};
use crate::error::{Result, ensure, failure, quoted};
use crate::ffi::boundary::{kdpp_status, status};
use crate::ffi::convert::{array, path, text};
use crate::ffi::describe::kdpp_option_info;
use crate::ffi::options::UserData;
use crate::kernel::user::{Callback, CallbackParams, MatrixParams};
use crate::kernel::{Kernel, KernelFactory, Properties};
use crate::options::{OptionInfo, OptionType, Options};
use crate::registry;
use crate::work::Control;

/// A kind of kernel, written in C. A plugin is a shared library that exports
/// `const kdpp_plugin *kdpp_plugin_v1(void)`. The table only ever grows at the end.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct kdpp_plugin {
    /// sizeof(kdpp_plugin).
    pub size: usize,
    /// Its name in the registry, which must contain a dot, as in "acme.tanimoto".
    pub name: *const c_char,
    /// What the kernel is, in a sentence or two.
    pub help: *const c_char,
    /// The options that it takes. Trees and graphs cannot be among them.
    pub options: *const kdpp_option_info,
    /// How many there are.
    pub option_count: usize,
    /// Non-zero if `entries` may run on the library's threads, and on several at once.
    pub thread_safe: c_int,
    /// Non-zero if L(i, j) equals L(j, i).
    pub symmetric: c_int,
    /// Makes a kernel from options whose names and types are already checked: sets the number of
    /// items and the state that the other functions get. A non-zero return reports a failure.
    pub create: Option<
        unsafe extern "C" fn(
            host: *const kdpp_host,
            items: *mut usize,
            state: *mut *mut c_void,
        ) -> c_int,
    >,
    /// Gives entries of L.
    pub entries: kdpp_batch_fn,
    /// Frees the state of a successful `create`, once. It may be NULL.
    pub destroy: kdpp_release_fn,
    /// Gives an item's label, which lasts as long as the state, or NULL. It may be NULL itself.
    pub label: Option<unsafe extern "C" fn(item: usize, state: *mut c_void) -> *const c_char>,
}

// SAFETY: after registration only the functions are used, under the rules that the table states.
unsafe impl Send for kdpp_plugin {}
// SAFETY: as above.
unsafe impl Sync for kdpp_plugin {}

struct Factory {
    name: String,
    help: String,
    options: Vec<OptionInfo>,
    table: kdpp_plugin,
}

struct PluginKernel {
    name: String,
    callback: Callback,
    state: Arc<Owned>,
    table: kdpp_plugin,
}

impl KernelFactory for Factory {
    fn name(&self) -> &str {
        &self.name
    }

    fn help(&self) -> &str {
        &self.help
    }

    fn options(&self) -> &[OptionInfo] {
        &self.options
    }

    fn create(&self, options: &Options) -> Result<Arc<dyn Kernel>> {
        let (name, table, context) = (self.name.clone(), self.table, Context::new(options));
        let (mut items, mut state) = (0, ptr::null_mut());
        // SAFETY: the host and both outputs outlive the call.
        let code = table
            .create
            .map_or(1, |create| unsafe { create(&context.host(), &mut items, &mut state) });
        let state =
            (code == 0).then(|| Arc::new(Owned { user: UserData(state), release: table.destroy }));
        if let Some(misuse) = context.misuse.take() {
            return Err(misuse.within(format!("the {name} kernel read an option wrongly")));
        }
        let state = state.ok_or_else(|| {
            let cause =
                context.message.take().unwrap_or_else(|| format!("it failed with code {code}"));
            failure!(Callback, "the {name} kernel could not be made: {cause}")
        })?;
        let control = Control { threads: 1, progress: options.progress.clone() };
        let params = CallbackParams {
            matrix: MatrixParams { symmetric: table.symmetric != 0, control, ..Default::default() },
            thread_safe: table.thread_safe != 0,
        };
        // SAFETY: `entries` belongs with the state that `create` made.
        let callback = unsafe { batched(items, table.entries, state.clone(), &params) }?;
        Ok(Arc::new(PluginKernel { name, callback, state, table }))
    }
}

impl Kernel for PluginKernel {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> usize {
        self.callback.size()
    }

    fn properties(&self) -> Properties {
        self.callback.properties()
    }

    fn entries(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.callback.entries(rows, columns, out)
    }

    fn block(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<()> {
        self.callback.block(rows, columns, out)
    }

    fn label(&self, item: usize) -> Option<&CStr> {
        let label = self.table.label?;
        // SAFETY: a label is NULL, or a string that lasts as long as the state, which `self` keeps.
        self.callback.in_turn(|| unsafe {
            let label = label(item, self.state.pointer());
            (!label.is_null()).then(|| CStr::from_ptr(label))
        })
    }

    fn control(&self) -> Control {
        self.callback.control()
    }

    fn fact_names(&self) -> &[&str] {
        self.callback.fact_names()
    }

    fn fact(&self, name: &str) -> Result<Vec<f64>> {
        self.callback.fact(name)
    }
}

/// An option's description, whose strings are still the plugin's own.
unsafe fn read_option(info: *const kdpp_option_info) -> Result<OptionInfo> {
    use OptionType::{Int, Items, Matrix, Real, Reals, Text};
    // SAFETY: the contract. The type is read as an integer, since C may have stored any.
    unsafe {
        let name = text((*info).name, "an option's name")?;
        let code = (&raw const (*info).r#type).cast::<c_int>().read();
        let option_type = [Int, Real, Text, Reals, Items, Matrix].get(code as usize).copied();
        let optional = |pointer: *const c_char| {
            (!pointer.is_null()).then(|| text(pointer, "an option's description")).transpose()
        };
        Ok(OptionInfo {
            name,
            option_type: option_type.ok_or_else(|| {
                failure!(
                    InvalidArgument,
                    "option {} has type {code}, which a plugin cannot read",
                    quoted(name)
                )
            })?,
            default_text: optional((*info).default_text)?,
            help: optional((*info).help)?.unwrap_or_default(),
        })
    }
}

// Plugins built against the first table must load for good. When it grows, `register` has to
// accept this size still, and default the fields beyond it.
const _: () = assert!(
    size_of::<kdpp_plugin>() == std::mem::offset_of!(kdpp_plugin, label) + size_of::<usize>()
);

unsafe fn register(table: *const kdpp_plugin) -> Result<()> {
    ensure!(!table.is_null(), InvalidArgument, "the table is NULL");
    // SAFETY: the contract; the rest of the table is read only if its size says that it is there.
    let (size, needed) = (unsafe { table.cast::<usize>().read() }, size_of::<kdpp_plugin>());
    ensure!(
        size >= needed,
        InvalidArgument,
        "the table is too short: its size is {size} bytes, and at least {needed} are needed; set it to sizeof(kdpp_plugin)"
    );
    // SAFETY: the contract, and the check above.
    let (table, name) = unsafe { (*table, text((*table).name, "the table's name")?) };
    ensure!(table.create.is_some(), InvalidArgument, "the table's create is NULL");
    ensure!(table.entries.is_some(), InvalidArgument, "the table's entries is NULL");
    // SAFETY: the contract.
    let (help, mut options) = unsafe {
        let help = if table.help.is_null() { "" } else { text(table.help, "the table's help")? };
        let raw = table.options.cast::<std::mem::MaybeUninit<kdpp_option_info>>();
        let raw = array(raw, table.option_count, "the table's options")?;
        (help, raw.iter().map(|info| read_option(info.as_ptr())).collect::<Result<Vec<_>>>()?)
    };
    registry::add_with(name, || {
        // Entries stay for good, and so must their descriptions.
        let keep = |text: &str| &*String::from(text).leak();
        for info in &mut options {
            (info.name, info.help) = (keep(info.name), keep(info.help));
            info.default_text = info.default_text.map(keep);
        }
        Box::new(Factory { name: name.to_owned(), help: help.to_owned(), options, table })
    })
}

unsafe fn load(path: &Path) -> Result<()> {
    type Entry = unsafe extern "C" fn() -> *const kdpp_plugin;
    /// The addresses of the entry points of the plugins that are registered.
    static LOADED: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    let cause = |error: libloading::Error| {
        std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string)
    };
    // A bare file name would otherwise be looked for on the system's search path.
    let path = Path::new(".").join(path);
    // SAFETY: the caller vouches for the library, and for the type of its entry point.
    unsafe {
        let library = libloading::Library::new(&path)
            .map_err(|error| failure!(Io, "it cannot be loaded: {}", cause(error)))?;
        let entry: Entry = *library.get(c"kdpp_plugin_v1").map_err(|_| {
            failure!(InvalidArgument, "it does not export the function kdpp_plugin_v1")
        })?;
        let table = entry();
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if !loaded.contains(&(entry as usize)) {
            register(table)?;
            loaded.push(entry as usize);
            std::mem::forget(library);
        }
    }
    Ok(())
}

/// Adds a kind of kernel to the registry, for the life of the process. The table and its strings
/// are copied; its functions must stay loaded. KDPP_INVALID_ARGUMENT if the table is too short or
/// lacks a function, or if the name has no dot or is taken. O(options).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_registry_add(table: *const kdpp_plugin) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe { register(table) })
}

/// Loads the plugin in a shared library, which runs its code, and adds its kind of kernel. It is
/// never unloaded, and loading it again succeeds. KDPP_IO if the file cannot be loaded;
/// KDPP_INVALID_ARGUMENT if it does not export kdpp_plugin_v1, or as for kdpp_registry_add. A
/// failed load registers nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kdpp_registry_load(path: *const c_char) -> kdpp_status {
    // SAFETY: the contract.
    status(|| unsafe {
        let path = self::path(path)?;
        load(path).map_err(|error| error.within(format!("plugin {}", path.display())))
    })
}
