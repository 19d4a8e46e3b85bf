"""C#."""

import html
import re
from pathlib import Path
from typing import ClassVar

from harness.core import judge
from harness.core.command_line import Command
from harness.core.text import searchable_text
from harness.languages.base import STARTER_COMMENT, SolverConfig, Words
from harness.languages.paths import glob_pattern, walk
from harness.languages.single_file import SingleFileLanguage

PROJECT = "Main.csproj"
ASSEMBLY_NAME = re.compile(r"<AssemblyName>\s*([^<$]+?)\s*</")
# The settings are from a public copy of the judge's project; the framework is the installed one.
PROJECT_TEXT = """\
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <Nullable>annotations</Nullable>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
    <DefineConstants>ONLINE_JUDGE;ATCODER</DefineConstants>
    <EnableDefaultCompileItems>false</EnableDefaultCompileItems>
  </PropertyGroup>
  <ItemGroup>
    <Compile Include="{}" />
  </ItemGroup>
</Project>
"""
# A project compiles every file below it, and so would compile the copies that `ahc` builds.
SHARED_SETTINGS = "Directory.Build.props"
WITHOUT_RESULTS = """\
<Project>
  <PropertyGroup>
    <DefaultItemExcludes>$(DefaultItemExcludes);results/**</DefaultItemExcludes>
  </PropertyGroup>
</Project>
"""


class CSharp(SingleFileLanguage):
    """A .NET project. A file without one gets a project with the judge's settings."""

    name = "csharp"
    suffixes = (".cs",)
    other_sources = (".csproj",)
    entry_point = re.compile(r"\b(?:void|int|Task)\s+Main\s*\(|^\w.*\bConsole\.Read", re.MULTILINE)
    starter: ClassVar = {
        judge.CSHARP_FILE: f"var firstLine = Console.ReadLine();\n// {STARTER_COMMENT}\n"
    }
    compiler, judge_file = judge.CSHARP_BUILD[0], judge.CSHARP_FILE

    def configure(self, file: Path) -> SolverConfig:
        projects = (path for folder in file.parents for path in sorted(folder.glob("*.csproj")))
        if project := next(projects, None):
            named = ASSEMBLY_NAME.search(searchable_text(project))
            assembly, home = named[1] if named else project.stem, project.parent
            tops = {path.relative_to(home).parts for path in walk(home) if path.suffix == ".cs"}
            patterns = {f"{top[0]}/**/*.cs" if top[1:] else "*.cs" for top in tops}
            code = [home / each for each in sorted(patterns - {"obj/**/*.cs", "bin/**/*.cs"})]
            new_files = {} if home.parts else {SHARED_SETTINGS: WITHOUT_RESULTS}
        else:
            project, assembly, code = file.with_name(PROJECT), "Main", [file]
            new_files = {project.as_posix(): PROJECT_TEXT.format(html.escape(file.name))}
        build = [*judge.CSHARP_BUILD, project.as_posix()]
        solve, sources = ["dotnet", f"publish/{assembly}.dll"], map(glob_pattern, [project, *code])
        return SolverConfig(self.name, file, solve, list(sources), [build], new_files=new_files)

    def program_arguments(self, solve: Command) -> Words:
        return solve.words[2 if solve.program == self.compiler else 1 :]

    def prepare_judge_build(self, folder: Path, compiler: str) -> tuple[Words, Words]:
        text = PROJECT_TEXT.format(html.escape(judge.CSHARP_FILE))
        (folder / PROJECT).write_text(text, encoding="utf-8")
        return judge.CSHARP_BUILD, (compiler, f"{folder / judge.CSHARP_RUN[0]}.dll")
