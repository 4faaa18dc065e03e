"""Agents: scripted bots, trained policies, and users' own."""

from ..envs.core import Agent, Context
from ..envs.core.seated import AgentError
from .loader import agent_names, load_agent
from .network import Critic, Network
from .policies.export import Export, export, export_onnx
from .policies.policy import Policy
from .sb3 import from_sb3

__all__ = [
    "Agent",
    "AgentError",
    "Context",
    "Critic",
    "Export",
    "Network",
    "Policy",
    "agent_names",
    "export",
    "export_onnx",
    "from_sb3",
    "load_agent",
]
