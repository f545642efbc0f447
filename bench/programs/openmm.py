"""Molecular dynamics on OpenMM's OpenCL platform. The forces are checked before the first step, since paths diverge."""

from pathlib import Path
from typing import Any

import numpy as np
import openmm
from openmm import app, unit

from .items import Measurement, Session, Stopwatch

STEPS = 5
FORCE = unit.kilojoule_per_mole / unit.nanometer


def simulate(session: Session, system: Any, positions: Any) -> Measurement:
    integrator = openmm.LangevinMiddleIntegrator(300, 1, 0.002)
    integrator.setRandomNumberSeed(1)
    platform = openmm.Platform.getPlatformByName("OpenCL")
    stopwatch = Stopwatch(session)
    context = openmm.Context(system, integrator, platform, {"OpenCLPlatformIndex": "0", "DeviceIndex": "0"})
    context.setPositions(positions)
    forces = context.getState(forces=True).getForces(asNumpy=True).value_in_unit(FORCE)

    def run() -> Any:
        integrator.step(STEPS)
        return context.getState(positions=True)

    def read(state: Any) -> Any:
        if not np.isfinite(state.getPositions(asNumpy=True).value_in_unit(unit.nanometer)).all():
            raise RuntimeError("the simulation blew up")
        return forces

    return stopwatch.measure(run, read, tolerance=1e-3)


def water(session: Session, method: Any) -> Measurement:
    force_field = app.ForceField("tip3p.xml")
    model = app.Modeller(app.Topology(), [])
    model.addSolvent(force_field, boxSize=openmm.Vec3(3, 3, 3))
    system = force_field.createSystem(model.topology, nonbondedMethod=method, nonbondedCutoff=0.9)
    return simulate(session, system, model.positions)


def protein(session: Session) -> Measurement:
    """The small protein that OpenMM tests its installation with, in implicit solvent."""
    structure = app.PDBFile(str(Path(app.__file__).parent / "data" / "test.pdb"))
    model = app.Modeller(structure.topology, structure.positions)
    model.delete([residue for residue in model.topology.residues() if len(list(residue.atoms())) <= 3])
    system = app.ForceField("amber99sb.xml", "amber99_obc.xml").createSystem(model.topology, constraints=app.HBonds)
    return simulate(session, system, model.positions)


def argon(session: Session) -> Measurement:
    side, spacing = 16, 0.37
    system, force = openmm.System(), openmm.NonbondedForce()
    force.setNonbondedMethod(openmm.NonbondedForce.CutoffPeriodic)
    for _ in range(side**3):
        system.addParticle(39.9)
        force.addParticle(0, 0.34, 0.99)
    system.addForce(force)
    system.setDefaultPeriodicBoxVectors(*(np.eye(3) * side * spacing))
    lattice = np.indices((side,) * 3).reshape(3, -1).T * spacing
    return simulate(session, system, lattice + np.random.default_rng(1).uniform(-0.02, 0.02, lattice.shape))


ITEMS = {
    "argon": argon,
    "protein-implicit": protein,
    "water-cutoff": lambda session: water(session, app.CutoffPeriodic),
    "water-pme": lambda session: water(session, app.PME),
}
