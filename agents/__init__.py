"""Agents: scripted bots, trained policies, and users' own."""

from ..envs.core import Agent, Context
from .loader import agent_names, load_agent
from .policy import Policy
from .sb3 import from_sb3

__all__ = ["Agent", "Context", "Policy", "agent_names", "from_sb3", "load_agent"]
