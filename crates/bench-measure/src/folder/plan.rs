//! All that is compiled for a folder, and with which flags.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bench_guest::build::Part;
use bench_guest::catalogue::Kind;
use bench_io::files;

use super::c_text::{CText, outside_includes};
use super::headers;
use super::implementation::Folder;
use super::sources::{self, Use};
use super::subroutines::{self, Primitive};
use crate::error::{Error, FileProblem, Result};

/// How to compile a folder.
#[derive(Debug, Default)]
pub struct Plan {
    /// For the adapter, and for any source that is given beside the folder.
    pub(crate) own_flags: Vec<String>,
    pub(crate) parts: Vec<Part>,
    /// What shapes the code of all parts.
    pub(crate) code_flags: Vec<String>,
}

impl Folder {
    /// `given` is its path as the compiler is to see it. Headers are written into `scratch`.
    pub fn plan(&self, given: &Path, scratch: &Path) -> Result<Plan> {
        let mut planner = Planner { folder: self, scratch, plan: Plan::default() };
        let inputs = sources::inputs_in(&self.path);
        if inputs.is_empty() {
            return Err(Error::file(&self.path, FileProblem::NoSources));
        }
        planner.plan.own_flags = include_flags([given, &scratch.join("own"), scratch]);
        if self.is_in_supercop() {
            // Older entries count on a plain `inline` function having a body to link.
            let flags = ["-fwrapv", "-DSUPERCOP", "-fgnu89-inline"];
            planner.plan.code_flags = flags.map(String::from).into();
        }
        let common = self.common_folder();
        if let Some(common) = &common {
            planner.add_common(common, &inputs);
        }
        if self.prefix().is_empty() {
            planner.add_supercop_conventions()?;
        }
        planner.write("own/folder_interface.h", &self.adapter_header(common.as_deref()))?;
        planner.add_own_sources(given, inputs);
        Ok(planner.plan)
    }

    /// PQClean's shared hashes and ciphers.
    pub(super) fn common_folder(&self) -> Option<PathBuf> {
        let is_pqclean = self.meta.is_some() || !self.prefix().is_empty();
        let above = self.path.ancestors().skip(1).take(if is_pqclean { 4 } else { 0 });
        above.map(|folder| folder.join("common")).find(|common| common.is_dir())
    }

    fn is_submitted_scheme(&self) -> bool {
        self.interface.kind() == Kind::Operation && !self.is_in_supercop()
    }

    /// What `adapter.c` and `random.c` must know: see there.
    fn adapter_header(&self, common: Option<&Path>) -> String {
        let (operation, prefix) = (self.interface.to_string(), self.prefix());
        let own = headers_in(&self.path);
        let entry = format!("{prefix}{}", headers::first_function(&operation));
        let declares = |(name, text): &&(String, CText)| {
            *name == format!("{operation}.h") || self.is_submitted_scheme() && text.mentions(&entry)
        };
        let other = own.iter().find(declares).filter(|_| !self.api.mentions(&entry));
        let is_declared = |function: &str| {
            !prefix.is_empty()
                || self.api.mentions(function)
                || other.is_some_and(|(_, text)| text.mentions(function))
        };

        let shared = common.map(headers_in).unwrap_or_default();
        let mut random = own.iter().chain(&shared).flat_map(|(_, text)| text.uses("randombytes"));
        let declared =
            random.find(|(inside, after)| inside.contains('*') && after.starts_with(';'));
        let is_wide = declared.is_none_or(|(parameters, _)| {
            parameters.matches("long").count() > 1 || parameters.contains("64")
        });
        format!(
            "#define INTERFACE_{}\n#define RANDOM_COUNT {}\n#define NAMED(name) {}\n\
             #ifndef WITHOUT_DECLARATIONS\n#include \"api.h\"\n{}{}#endif\n",
            operation.trim_start_matches("crypto_").to_uppercase(),
            if is_wide { "unsigned long long" } else { "size_t" },
            if prefix.is_empty() { "name".into() } else { format!("{prefix}##name") },
            other.map(|(name, _)| format!("#include \"{name}\"\n")).unwrap_or_default(),
            headers::prototypes(&operation, &operation, |function| !is_declared(function)),
        )
    }
}

struct Planner<'a> {
    folder: &'a Folder,
    scratch: &'a Path,
    plan: Plan,
}

impl Planner<'_> {
    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.scratch.join(name);
        files::prepare_folder(path.parent().expect("it lies in the scratch folder"))?;
        Ok(files::write(&path, text)?)
    }

    fn add_own_sources(&mut self, given: &Path, inputs: Vec<PathBuf>) {
        let use_of = |name: &PathBuf| match self.folder.is_submitted_scheme() {
            true => sources::use_in_submission(&self.folder.path, name),
            false => Use::Compile,
        };
        let inputs: Vec<_> = inputs.iter().map(|name| (given.join(name), use_of(name))).collect();
        let renaming = "-Drandombytes=replaced_randombytes".to_owned();
        for (wanted, flag) in [(Use::CompileWithoutRandom, Some(renaming)), (Use::Compile, None)] {
            let sources = inputs.iter().filter(|(_, usage)| *usage == wanted);
            let sources = sources.map(|(path, _)| path.clone()).collect();
            let flags = self.plan.own_flags.iter().cloned().chain(flag).collect();
            self.plan.parts.insert(0, Part { sources, flags });
        }
    }

    /// Only the sources whose headers are included, at any remove.
    fn add_common(&mut self, common: &Path, inputs: &[PathBuf]) {
        let flags = [include_flags([common]), vec![hiding(common, "common")]].concat();
        let included = outside_includes(&self.folder.path, inputs);
        let mut pending: Vec<_> = included.into_iter().map(|include| include.name).collect();
        let (mut seen, mut sources) = (BTreeSet::new(), BTreeSet::new());
        while let Some(name) = pending.pop() {
            let header = common.join(&name);
            if !header.is_file() || !seen.insert(name) {
                continue;
            }
            let source = header.with_extension("c");
            let text = CText::read(&source);
            pending.extend(CText::read(&header).includes().into_iter().map(|it| it.name));
            if source.is_file() && !text.defines("randombytes") {
                pending.extend(text.includes().into_iter().map(|it| it.name));
                sources.insert(source);
            }
        }
        self.plan.own_flags.extend(flags.clone());
        self.plan.parts.push(Part { sources: sources.into_iter().collect(), flags });
    }

    fn add_supercop_conventions(&mut self) -> Result<()> {
        let Folder { path, interface, place, .. } = self.folder;
        let (operation, root) = (interface.to_string(), place.as_ref().map(|it| &*it.root));
        let names = || path.iter().map(|name| name.display().to_string()).rev().take(2);
        let alone = || Vec::from_iter(names()).into_iter().rev().collect();
        let below: Vec<_> = place.as_ref().map_or_else(alone, |place| place.below.clone());
        self.plan.own_flags.extend(headers::namespace_flags(&operation));
        self.write(&format!("own/{operation}.h"), &headers::own(&operation, &below))?;

        let own = below.first().map(|name| Primitive {
            operation: operation.clone(),
            name: headers::identifier(name),
        });
        if let Some(own) = &own {
            self.write(
                &format!("own/{}.h", own.space()),
                &format!("#include \"{operation}.h\"\n"),
            )?;
        }
        for (primitive, found) in subroutines::find(path, root, own.as_ref()) {
            let space = primitive.space();
            let text = match (found.zip(root), primitive.compared_bytes()) {
                (Some((folder, root)), _) => self.add_subroutine(&primitive, &folder, root)?,
                (None, Some(bytes)) => headers::of_comparison(bytes),
                (None, None) => format!(
                    "#error \"this calls {}/{}, and the tree around it has no portable C for that\"\n",
                    primitive.operation, primitive.name
                ),
            };
            self.write(&format!("{space}.h"), &text)?;
            self.write(&format!("{space}_publicinputs.h"), &format!("#include \"{space}.h\"\n"))?;
        }
        Ok(())
    }

    /// Returns the header by which it is called.
    fn add_subroutine(
        &mut self,
        primitive: &Primitive,
        folder: &Path,
        root: &Path,
    ) -> Result<String> {
        let (operation, space) = (&primitive.operation, primitive.space());
        let api = CText::read(&folder.join("api.h"));
        let inside = headers::inside_subroutine(operation, &space, &api);
        self.write(&format!("{space}/{operation}.h"), &inside)?;
        let mut flags = include_flags([folder, &self.scratch.join(&space), self.scratch]);
        flags.extend(headers::namespace_flags(&space));
        flags.push(hiding(root, "supercop"));
        let sources = sources::inputs_in(folder).iter().map(|name| folder.join(name)).collect();
        self.plan.parts.push(Part { sources, flags });
        Ok(headers::of_subroutine(operation, &space, &api))
    }
}

fn headers_in(folder: &Path) -> Vec<(String, CText)> {
    let names = sources::files_in(folder).into_iter().filter(|name| sources::is_header(name));
    names.map(|name| (name.display().to_string(), CText::read(&folder.join(name)))).collect()
}

fn include_flags<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Vec<String> {
    folders
        .into_iter()
        .map(|folder| format!("-I{}", Path::new(".").join(folder).display()))
        .collect()
}

/// Keeps a path of the host out of the image, which is then the same wherever it is built.
fn hiding(folder: &Path, name: &str) -> String {
    format!("-ffile-prefix-map={}={name}", folder.display())
}
