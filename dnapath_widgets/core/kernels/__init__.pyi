from .correlation import Correlator as Correlator
from .counting import absolute_gaps as absolute_gaps
from .counting import count_exceedances as count_exceedances
from .counting import sum_by_gene as sum_by_gene
from .ranking import rank_within_groups as rank_within_groups
